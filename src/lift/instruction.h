// Adds one of LLVM's instructions to the oracles' model.
#pragma once

#include <cstdint>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/MC/MCInst.h"

#include "oracles/function.h"

namespace waitfuzz {

// The address space that the compiler knows a memory instruction to access. A flat instruction that
// never or only accesses LDS is an ordinary VMEM or LDS access (ORD-FLAT9, ORD-FLAT10).
enum class AddressSpaceClass : uint8_t {
  Unspecified,  // Final code has no address space information.
  Generic,
  Global,
  Scratch,
  Lds,
};

AddressSpaceClass getAddressSpaceClass(unsigned address_space);

// `operands` are the explicit operands. Marks `function` unchecked if the oracles have no rule for
// `opcode`.
Instruction& liftInstruction(Function& function, unsigned opcode,
                             llvm::ArrayRef<llvm::MCOperand> operands);

// Must be called once for each instruction, before annotateInstructions().
void applyAddressSpace(Instruction& instruction, AddressSpaceClass address_space,
                       const Modes& modes);

}  // namespace waitfuzz
