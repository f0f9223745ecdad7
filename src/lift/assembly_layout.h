// The structure of a compiler's assembly output, from its labels and comments.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/StringRef.h"

namespace waitfuzz {

// The lines of the blocks and of the inline assembly, according to the compiler's comments.
struct AssemblyLayout {
  struct BlockStart {
    uint32_t line;
    uint32_t block_number = 0;
    // The name of the corresponding IR block. Empty if no comment gives it.
    std::string name;
  };

  std::vector<BlockStart> blocks;
  std::vector<uint32_t> function_ends;
  std::vector<std::pair<uint32_t, uint32_t>> inline_asm;
  // An empty block gets a no-op on its first line, so that it remains a distinct block.
  std::vector<uint32_t> nop_lines;
  std::string padded_text;

  explicit AssemblyLayout(llvm::StringRef assembly);
  bool isInlineAsm(uint32_t line) const;
};

}  // namespace waitfuzz
