// Converts the output of `llvm-objdump -d` to assembly.
#pragma once

#include <optional>
#include <string>

#include "llvm/ADT/StringRef.h"

namespace waitfuzz {

// Returns whether the start of `text` has a row with an address and an encoding, in the format that
// only AMDGPU listings use.
bool hasListingRow(llvm::StringRef text);
// Returns whether the first non-blank line of `text` is a listing line.
bool startsWithListingLine(llvm::StringRef text);

// Returns std::nullopt if `text` is not a listing. Line numbers are preserved. Instructions are
// read from their text, not their encodings, so a listing may be edited.
std::optional<std::string> convertListingToAssembly(llvm::StringRef text);

}  // namespace waitfuzz
