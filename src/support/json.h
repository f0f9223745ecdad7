// Helpers shared by all JSON output.
#pragma once

#include <string>

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

namespace waitfuzz {

inline constexpr int kFormatVersion = 1;

// Returns `value` as indented JSON, with a final newline.
inline std::string toText(const llvm::json::Value& value) {
  return llvm::formatv("{0:2}\n", value);
}

// Converts arbitrary bytes, such as a path or a compiler's message, to a valid UTF-8 JSON string.
inline llvm::json::Value toJsonString(llvm::StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

}  // namespace waitfuzz
