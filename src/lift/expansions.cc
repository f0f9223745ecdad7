#include "src/lift/expansions.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace waitfuzz {
namespace {

// Returns the first word after any labels.
llvm::StringRef getMnemonic(llvm::StringRef line) {
  while (true) {
    line = line.ltrim();
    const llvm::StringRef word = line.take_while(
        [](char c) { return llvm::isAlnum(c) || c == '.' || c == '_' || c == '$'; });
    line = line.drop_front(word.size());
    if (!line.consume_front(":")) return word;
  }
}

bool startsRepeat(llvm::StringRef line) {
  return llvm::is_contained({".rep", ".rept", ".irp", ".irpc"}, getMnemonic(line).lower());
}

}  // namespace

void ExpansionMap::addBuffer(unsigned buffer_id, const char* invocation) {
  expansions_[source_manager_.getMemoryBuffer(buffer_id)->getBufferStart()] = {buffer_id,
                                                                               invocation};
}

SourceLocation ExpansionMap::findLocation(const char* text) const {
  // From the innermost expansion outwards.
  llvm::SmallVector<std::pair<unsigned, const char*>> stack;
  std::optional<SourceLocation> location;
  while (!(location = sources_.findLocation(text))) {
    const auto next = expansions_.upper_bound(text);
    if (next == expansions_.begin()) return {&sources_.getMainFile(), 0};
    const auto [buffer_id, invocation] = std::prev(next)->second;
    if (std::less<>()(source_manager_.getMemoryBuffer(buffer_id)->getBufferEnd(), text))
      return {&sources_.getMainFile(), 0};
    stack.emplace_back(buffer_id, std::exchange(text, invocation));
  }
  // The expansion of a repeat directive contains the lines of its block once per iteration.
  for (const auto& [buffer_id, expanded_text] : llvm::reverse(stack)) {
    const uint32_t line_count = countRepeatedLines(*location);
    if (line_count == 0) break;
    location->line +=
        1 + (source_manager_.FindLineNumber(llvm::SMLoc::getFromPointer(expanded_text), buffer_id) -
             1) %
                line_count;
  }
  return *location;
}

uint32_t ExpansionMap::countRepeatedLines(SourceLocation directive) const {
  const SourceFile& file = *directive.file;
  if (!startsRepeat(file.getLine(directive.line))) return 0;
  const auto [entry, is_new] = line_counts_.try_emplace({&file, directive.line}, 0);
  if (!is_new) return entry->second;
  uint32_t line = directive.line;
  for (unsigned depth = 1; depth != 0 && line <= file.line_offsets.size();) {
    const llvm::StringRef text = file.getLine(++line);
    if (startsRepeat(text)) ++depth;
    if (getMnemonic(text).equals_insensitive(".endr")) --depth;
  }
  return entry->second = line - directive.line - 1;
}

}  // namespace waitfuzz
