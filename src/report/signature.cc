#include "src/report/signature.h"

#include <algorithm>

#include "llvm/ADT/StringExtras.h"

namespace waitfuzz {

std::string Signature::toString() const {
  std::string text = key;
  for (const std::string& attribute : attributes) text += "+" + attribute;
  return text;
}

Signature Signature::parseSignature(std::string_view text) {
  const auto [key, attribute_text] = llvm::StringRef(text).split('+');
  Signature signature{.key = key.str()};
  for (const llvm::StringRef attribute : llvm::split(attribute_text, '+')) {
    if (!attribute.empty()) signature.attributes.insert(attribute.str());
  }
  return signature;
}

bool Signature::matchesSignature(const Signature& failure) const {
  return key == failure.key && (!failure.isRegression() || isRegression()) &&
         std::ranges::all_of(attributes, [&](const std::string& attribute) {
           return failure.attributes.contains(attribute) || failure.context.contains(attribute);
         });
}

bool Signature::isRegression() const { return attributes.contains(kRegression); }

bool Signature::matchesIgnoringRegression(const Signature& failure) const {
  const auto remove_regression = [](Signature signature) {
    signature.attributes.erase(kRegression);
    return signature;
  };
  return remove_regression(*this).matchesSignature(remove_regression(failure));
}

llvm::json::Value toJSON(const Signature& signature) {
  return llvm::json::Object{{"signature", signature.toString()},
                            {"context", llvm::json::Array(signature.context)}};
}

bool fromJSON(const llvm::json::Value& value, Signature& signature, llvm::json::Path path) {
  llvm::json::ObjectMapper json(value, path);
  std::string text;
  std::vector<std::string> context;
  if (!json || !json.map("signature", text) || !json.map("context", context)) return false;
  signature = Signature::parseSignature(text);
  signature.context.insert_range(context);
  return true;
}

bool hasMatchingSignature(std::span<const Signature> signatures, const Signature& failure) {
  return std::ranges::any_of(
      signatures, [&](const Signature& signature) { return signature.matchesSignature(failure); });
}

}  // namespace waitfuzz
