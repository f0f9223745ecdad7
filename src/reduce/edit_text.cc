#include <vector>

#include "llvm/ADT/StringExtras.h"

#include "src/reduce/edits.h"

namespace waitfuzz {
namespace {

bool isOperation(llvm::StringRef line) {
  const llvm::StringRef text = line.trim();
  const auto starts_with_prefix = [&](const char* prefix) { return text.starts_with(prefix); };
  return line.starts_with("  ") && !text.empty() &&
         llvm::none_of(std::initializer_list<const char*>{"^", "}", ";", "#", "bb.", "successors:",
                                                          "liveins:", "isEntryFunction:", "define ",
                                                          "llvm.func ", "llvm.mlir.global "},
                       starts_with_prefix);
}

}  // namespace

size_t countOperations(llvm::StringRef text) {
  return llvm::count_if(llvm::split(text, '\n'), isOperation);
}

std::optional<std::string> applyMirEdit(llvm::StringRef text, size_t edit_index) {
  // Without `successors:` lists, the parser infers each block's successors from its branches.
  std::vector<std::string> lines;
  std::vector<size_t> instruction_lines;
  std::vector<size_t> label_lines;
  bool in_body = false;
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    if (line.ltrim().starts_with("successors:")) continue;
    in_body = line.starts_with("body:") || (in_body && line != "...");
    if (in_body && isOperation(line)) instruction_lines.push_back(lines.size());
    // A branch must stay at the end of its block.
    if (in_body && line.ltrim().starts_with("bb.") &&
        !llvm::StringRef(lines.back()).contains("BRANCH"))
      label_lines.push_back(lines.size());
    lines.push_back(line.str() + "\n");
  }
  lines.back().pop_back();
  // Keep the last instruction, which exits the function.
  if (!instruction_lines.empty()) instruction_lines.pop_back();

  size_t edit_count = 0;
  forEachChunk(instruction_lines.size(), [&](size_t first, size_t count) {
    if (edit_count++ != edit_index) return;
    for (const size_t line : llvm::ArrayRef(instruction_lines).slice(first, count))
      lines[line].clear();
  });
  for (const size_t line : llvm::reverse(label_lines)) {
    if (edit_count++ == edit_index) lines[line].clear();
  }
  for (std::string& line : lines) {
    for (size_t offset = 0; (offset = line.find("\"amdgpu-", offset + 1)) != std::string::npos;) {
      if (edit_count++ == edit_index) line.erase(offset, line.find(' ', offset) + 1 - offset);
    }
  }
  return edit_index < edit_count ? std::optional(llvm::join(lines, "")) : std::nullopt;
}

}  // namespace waitfuzz
