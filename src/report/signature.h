// The signature of a failure, which identifies the failing cases of one bug.
#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>

#include "llvm/Support/JSON.h"

namespace waitfuzz {

// The signature of an unreduced case has many incidental attributes. Reduction leaves those that
// the bug requires, and the reduced signature then matches every failure that has all of them.
struct Signature {
  // The property that failed, and the construct on which it failed.
  std::string key;
  // The constructs involved, such as the instruction classes between a load and its use.
  std::set<std::string> attributes;
  // Further attributes of the failure. Another signature may match them, but toString() omits them.
  std::set<std::string> context;

  // Returns "key+attribute+attribute".
  std::string toString() const;
  static Signature parseSignature(std::string_view text);

  bool matchesSignature(const Signature& failure) const;
  // Like matchesSignature(), but ignores the kRegression attribute of both signatures.
  bool matchesIgnoringRegression(const Signature& failure) const;
  bool isRegression() const;
};

inline constexpr const char* kCrashKey = "crash";

// The attribute of a failure that the baseline compiler does not reproduce. Only a signature with
// this attribute matches such a failure, so a known bug cannot mask it.
inline constexpr const char* kRegression = "regression";

// Whether an access was moved across a fence or across another access.
inline bool isCodeMotion(const Signature& signature) {
  return signature.key == "sunk-past-release" || signature.key == "hoisted-past-acquire" ||
         signature.key == "aliasing-order";
}

// For a signature that is returned from a child process.
llvm::json::Value toJSON(const Signature& signature);
bool fromJSON(const llvm::json::Value& value, Signature& signature, llvm::json::Path path);

bool hasMatchingSignature(std::span<const Signature> signatures, const Signature& failure);

}  // namespace waitfuzz
