#include "src/lift/assembly_layout.h"

#include <optional>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace waitfuzz {

AssemblyLayout::AssemblyLayout(llvm::StringRef assembly) {
  padded_text.reserve(assembly.size());
  // The offset at which to insert a no-op, while the current block has no instruction.
  std::optional<size_t> nop_offset;
  const auto close_block = [&] {
    if (!nop_offset) return;
    padded_text.insert(*nop_offset, "s_nop 0 ");
    nop_lines.push_back(blocks.back().line);
    nop_offset.reset();
  };
  uint32_t line_number = 0;
  for (const llvm::StringRef line : llvm::split(assembly, '\n')) {
    ++line_number;
    const llvm::StringRef text = line.ltrim();
    const bool has_label =
        (line.starts_with(".LBB") || line.starts_with("BB")) && line.contains(':');
    if (has_label || line.starts_with("; %bb.")) {
      close_block();
      blocks.push_back(
          {.line = line_number, .name = line.drop_front().rsplit("; %").second.trim().str()});
      line.split(has_label ? '_' : '.').second.consumeInteger(10, blocks.back().block_number);
      nop_offset = padded_text.size() + (has_label ? line.find(':') + 1 : 0);
    } else if (line.starts_with(".Lfunc_end")) {
      close_block();
      function_ends.push_back(line_number);
    } else if (text.starts_with(";;#ASMSTART")) {
      inline_asm.emplace_back(line_number, line_number);
    } else if (text.starts_with(";;#ASMEND") && !inline_asm.empty()) {
      inline_asm.back().second = line_number;
    } else if (!text.empty() && llvm::isLower(text.front()) && text.size() != line.size()) {
      nop_offset.reset();
    }
    padded_text.append(line).push_back('\n');
  }
}

bool AssemblyLayout::isInlineAsm(uint32_t line) const {
  const auto after = llvm::lower_bound(inline_asm, std::pair(line, 0U));
  return after != inline_asm.begin() && line < after[-1].second;
}

}  // namespace waitfuzz
