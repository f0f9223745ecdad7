// Lifts one routine of final code by following its control flow.
//
// Long branches are followed to the addresses that the code computes. A call to another function is
// modeled by the counter ABI (ABI-CALL). A call to any other address is a subroutine call. The
// subroutine is cloned for each call, so that pending operations propagate into and out of it. An
// s_getpc followed by a branch is also a subroutine call, if one jump returns to several such
// sites.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "llvm/ADT/BitVector.h"

#include "oracles/function.h"
#include "src/lift/code.h"

namespace waitfuzz {

struct LiftedFunction {
  Function function;  // Not yet annotated. Instruction::offset is relative to the section.
  llvm::StringRef name;
  const Section* section;
  // An instruction of a cloned subroutine is counted once.
  size_t instruction_count = 0;
  uint32_t unchecked_offset = 0;
  bool has_undecodable_instruction = false;
  bool is_kernel = false;  // It has a kernel descriptor, so it is not a fragment.
  // The byte ranges that this function covers, whether checked or unchecked.
  std::vector<ByteRange> ranges;
};

// Calls annotateInstructions(), with address spaces derived only from the function's modes.
void annotateFinalCode(Function& function, bool flat_is_global = false);

// A path ends at the first word of `section` whose bit is set in `excluded`.
LiftedFunction liftFunction(const Code& code, const Section& section, uint32_t offset,
                            const llvm::BitVector* excluded = nullptr);

}  // namespace waitfuzz
