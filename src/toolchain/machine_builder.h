// Builds the body of a machine function from a generated program.
//
// The target's private headers are not installed, so opcodes and registers are looked up by name,
// and operands are built from the opcode's MCInstrDesc.
#pragma once

#include <utility>

#include "llvm/ADT/DenseMap.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"

#include "src/program/machine_program.h"

namespace waitfuzz {

class MachineBuilder {
 public:
  explicit MachineBuilder(llvm::MachineFunction& function);

  void replaceBody(const MachineProgram& program);

 private:
  void appendInstruction(llvm::MachineBasicBlock& block, const MachineOp& op,
                         llvm::ArrayRef<llvm::MachineBasicBlock*> blocks);
  void addInlineAsm(const llvm::MachineInstrBuilder& instruction_builder, const MachineOp& op);
  void addMemoryOperands(llvm::MachineInstr& instruction, MemoryOperandSpace space);

  llvm::MachineFunction& function_;
  llvm::DenseMap<std::pair<unsigned, unsigned>, llvm::MachineMemOperand*> memory_operands_;
};

}  // namespace waitfuzz
