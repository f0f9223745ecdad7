// Splits the machine functions that any release prints under -print-before or -print-after-all into
// blocks and instruction lines.
#pragma once

#include <cstdint>
#include <vector>

#include "llvm/ADT/StringRef.h"

namespace waitfuzz {

struct MirLine {
  uint32_t number;  // From 1, in the parsed text.
  // Without indentation, and without the register allocator's slot index.
  llvm::StringRef text;
};

struct MirBlock {
  uint32_t line;
  // The name of its IR block. Empty if that has none.
  llvm::StringRef name;
  std::vector<uint32_t> successors;  // Indices into MirDump::blocks.
  std::vector<MirLine> instructions;
};

// Refers to the text that it was parsed from.
struct MirDump {
  // The pass that ran last, as llc's flags name it. Empty for -print-before.
  llvm::StringRef pass;
  llvm::StringRef function;
  std::vector<MirBlock> blocks;  // In layout order.
  uint32_t end_line = 0;
};

// Returns the dumps in the order of `text`. Anything between them, such as LLVM IR, is skipped.
std::vector<MirDump> parseMirDump(llvm::StringRef text);

}  // namespace waitfuzz
