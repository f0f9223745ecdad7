#include "src/check/suppression.h"

#include <optional>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include "src/support/format.h"

namespace waitfuzz {
namespace {

constexpr llvm::StringLiteral kMarker = "waitfuzz: ignore";

bool looksLikeRuleId(llvm::StringRef word) {
  if (llvm::none_of(word, llvm::isAlpha)) return false;
  return word.find_first_of("-_") != llvm::StringRef::npos || llvm::none_of(word, llvm::isLower);
}

// Returns the words after the marker that are intended as rule ids, or std::nullopt if `line` has
// no marker. Free text may follow the ids, or replace them if it has several words or parentheses.
std::optional<llvm::SmallVector<llvm::StringRef>> parseRuleIds(llvm::StringRef line) {
  const size_t start = line.find_insensitive(kMarker);
  if (start == llvm::StringRef::npos) return std::nullopt;
  llvm::SmallVector<llvm::StringRef> words;
  const llvm::StringRef arguments = line.substr(start + kMarker.size());
  llvm::SplitString(arguments, words, " \t,.;[]():*/");
  if (words.size() != 1 || arguments.contains('('))
    words.erase(llvm::find_if_not(words, looksLikeRuleId), words.end());
  return words;
}

bool suppressesRule(llvm::StringRef line, Rule rule) {
  const auto ids = parseRuleIds(line);
  return ids && (ids->empty() ||
                 llvm::any_of(*ids, [&](llvm::StringRef id) { return findRule(id) == rule; }));
}

}  // namespace

bool isSuppressed(SourceLocation location, Rule rule) {
  const llvm::StringRef previous_line = location.file->getLine(location.line - 1).ltrim();
  const bool is_comment = previous_line.starts_with(";") || previous_line.starts_with("/") ||
                          previous_line.starts_with("#");
  return suppressesRule(location.file->getLine(location.line), rule) ||
         (is_comment && suppressesRule(previous_line, rule));
}

std::vector<std::string> findUnknownRuleIds(const SourceFile& file) {
  std::vector<std::string> messages;
  // A case-insensitive search is many times slower, and few files have a marker.
  if (!file.text.contains("aitfuzz") && !file.text.contains("AITFUZZ") &&
      !file.text.contains("aitFuzz"))
    return messages;
  uint32_t line_number = 0;
  for (const llvm::StringRef line : llvm::split(file.text, '\n')) {
    ++line_number;
    for (const llvm::StringRef id : parseRuleIds(line).value_or({})) {
      if (!findRule(id)) {
        messages.push_back(std::format("{}:{}: '{}' is no rule id, so it suppresses nothing",
                                       file.name, line_number, id));
      }
    }
  }
  return messages;
}

}  // namespace waitfuzz
