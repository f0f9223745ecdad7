// Reads persistent JSON files. Each contains an object with a format version.
#pragma once

#include <string>

#include "llvm/Support/Error.h"

#include "src/support/json.h"
#include "src/support/tagged_error.h"

namespace waitfuzz {

// The file is not corrupt, but was written by a release of waitfuzz with another format version.
using UnknownFormatVersion = TaggedError<struct FormatVersionTag>;

// Parses `text` and calls `read_members` on the object. `read_members` returns false if the mapper
// has reported an error. Error messages start with `file`.
llvm::Error readStoredJson(llvm::StringRef text, const std::string& file,
                           llvm::function_ref<bool(llvm::json::ObjectMapper&)> read_members);

}  // namespace waitfuzz
