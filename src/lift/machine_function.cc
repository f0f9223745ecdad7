#include "src/lift/machine_function.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineMemOperand.h"
#include "llvm/IR/Function.h"

#include "oracles/analysis/mode_analysis.h"
#include "src/lift/instruction.h"
#include "src/lift/opcodes.h"
#include "src/lift/registers.h"

namespace waitfuzz {
namespace {

AddressSpaceClass computeAddressSpaceClass(const llvm::MachineInstr& instruction) {
  if (!instruction.hasOneMemOperand()) return AddressSpaceClass::Generic;
  return getAddressSpaceClass(instruction.memoperands().front()->getAddrSpace());
}

// The assembly text is not parsed. The statement is assumed to access its operands immediately.
void addInlineAsmOperands(Function& function, const llvm::MachineInstr& source) {
  Instruction& instruction = function.instructions.back();
  for (const bool writes : {true, false}) {
    for (const llvm::MachineOperand& operand : source.operands()) {
      if (!operand.isReg() || operand.isDef() != writes) continue;
      function.registers.push_back(getRegisterRange(operand.getReg()));
      ++(writes ? instruction.write_count : instruction.read_count);
    }
  }
}

llvm::MCOperand convertOperand(const llvm::MachineOperand& operand) {
  if (operand.isReg()) return llvm::MCOperand::createReg(operand.getReg().asMCReg());
  return operand.isImm() ? llvm::MCOperand::createImm(operand.getImm()) : llvm::MCOperand();
}

}  // namespace

Function liftMachineFunction(const llvm::MachineFunction& source, const Family& family,
                             const Modes& modes, bool callable) {
  Function function{.family = &family, .modes = modes};
  function.modes.is_final_code = false;
  function.callable = callable;
  function.instructions.reserve(source.getInstructionCount());
  function.registers.reserve(4 * function.instructions.capacity());
  function.blocks.reserve(source.size());
  llvm::SmallVector<uint32_t, 32> block_indices(source.getNumBlockIDs());
  for (const auto& [block_index, block] : llvm::enumerate(source)) {
    block_indices[block.getNumber()] = block_index;
  }

  llvm::SmallVector<llvm::MCOperand, 16> operands;
  for (const llvm::MachineBasicBlock& source_block : source) {
    Block& block = function.blocks.emplace_back();
    block.begin = function.instructions.size();
    for (const llvm::MachineInstr& instruction : source_block.instrs()) {
      operands.clear();
      for (const llvm::MachineOperand& operand : instruction.explicit_operands()) {
        operands.push_back(convertOperand(operand));
      }
      applyAddressSpace(liftInstruction(function, instruction.getOpcode(), operands),
                        computeAddressSpaceClass(instruction), modes);
      if (instruction.isInlineAsm()) addInlineAsmOperands(function, instruction);
    }
    block.end = function.instructions.size();
    for (const llvm::MachineBasicBlock* successor : source_block.successors()) {
      block.successors.push_back(block_indices[successor->getNumber()]);
    }
  }
  annotateInstructions(function);
  return function;
}

std::optional<llvm::StringRef> parseFunctionName(llvm::StringRef line) {
  if (!line.consume_front("name:")) return std::nullopt;
  return line.split(" #").first.trim().trim("'\"");
}

std::vector<uint32_t> findInstructionLines(llvm::StringRef name, llvm::StringRef mir) {
  std::vector<uint32_t> lines;
  uint32_t line_number = 0;
  bool in_function = false;
  bool in_body = false;
  for (const llvm::StringRef line : llvm::split(mir, '\n')) {
    ++line_number;
    if (const std::optional<llvm::StringRef> declared = parseFunctionName(line))
      in_function = *declared == name;
    if (!line.empty() && !llvm::isSpace(line.front())) {
      in_body = line.starts_with("body:");
      continue;
    }
    const llvm::StringRef text = line.split(';').first.trim();
    if (!in_function || !in_body || text.starts_with("bb.") || text.starts_with("successors:") ||
        text.starts_with("liveins:") || findOpcodeName(text).empty())
      continue;
    lines.push_back(line_number);
  }
  return lines;
}

void assignLineNumbers(Function& function, llvm::StringRef name, llvm::StringRef mir) {
  const std::vector<uint32_t> lines = findInstructionLines(name, mir);
  for (const auto [instruction, line] : llvm::zip(function.instructions, lines))
    instruction.line = line;
}

}  // namespace waitfuzz
