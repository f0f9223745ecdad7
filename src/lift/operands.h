// Describes each operand of an opcode: its bank (MSB-ROLE), the register halves that it accesses,
// and whether it is store data.
#pragma once

#include <vector>

#include "llvm/ADT/StringRef.h"
#include "llvm/MC/MCInstrDesc.h"

#include "src/lift/opcodes.h"

namespace waitfuzz {

std::vector<OperandInfo> describeOperands(llvm::StringRef name,
                                          const llvm::MCInstrDesc& description,
                                          const OpcodeInfo& opcode_info);

}  // namespace waitfuzz
