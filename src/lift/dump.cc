#include "src/lift/dump.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

#include "src/lift/instruction.h"
#include "src/lift/mc.h"
#include "src/lift/opcodes.h"

namespace waitfuzz {
namespace {

using llvm::StringRef;

llvm::MCOperand parseOperand(StringRef text) {
  static const llvm::StringMap<unsigned> registers = [] {
    llvm::StringMap<unsigned> registers_by_name;
    for (unsigned reg = 1; reg < getMcTables().registers->getNumRegs(); ++reg)
      registers_by_name[StringRef(getMcTables().registers->getName(reg)).lower()] = reg;
    return registers_by_name;
  }();
  if (int64_t value = 0; !text.trim().getAsInteger(10, value))
    return llvm::MCOperand::createImm(value);
  if (!text.contains('$')) return {};
  return llvm::MCOperand::createReg(
      registers.lookup(text.split('$').second.split('(').first.trim()));
}

void addInstruction(StringRef line, uint32_t line_number, LiftedDump& lifted) {
  Function& function = lifted.function;
  const auto [code, memory] = line.split(" :: ");
  const StringRef name = findOpcodeName(code);
  if (name.empty()) return;
  if (name.starts_with("INLINEASM"))
    lifted.layout.inline_asm.emplace_back(line_number, line_number + 1);
  const StringRef results = code.take_front(name.data() - code.data()).split(" = ").first;
  const StringRef sources = code.drop_front(name.end() - code.data()).split(';').first;
  llvm::SmallVector<llvm::MCOperand, 16> operands;
  for (const StringRef part : {code.contains(" = ") ? results : "", sources}) {
    for (const StringRef operand : llvm::split(part, ',')) {
      if (!operand.trim().empty() && !operand.contains("implicit") && !operand.contains(" !"))
        operands.push_back(parseOperand(operand));
    }
  }

  // The memory legalizer emits this pseudo instruction to request a wait for loads into LDS.
  const bool waits_for_dma = name == "S_WAITCNT_lds_direct";
  const std::optional<Wait> named_wait =
      waits_for_dma ? Wait{{Counter::Vm, 0}} : parseNamedWait(sources.split(',').first);
  const std::optional<unsigned> opcode = findOpcode(name);
  if (named_wait) {
    function.instructions.push_back(
        {.kind = Kind::Wait, .wait = *named_wait, .class_name = "wait"});
  } else if (opcode && (!operands.empty() ||
                        getMcTables().instructions->get(*opcode).getNumOperands() == 0)) {
    unsigned address_space = 0;
    memory.split("addrspace ").second.consumeInteger(10, address_space);
    applyAddressSpace(
        liftInstruction(function, *opcode, operands),
        memory.contains("), (") ? AddressSpaceClass::Generic : getAddressSpaceClass(address_space),
        function.modes);
  } else {
    const OpcodeInfo& opcode_info = getOpcodeInfoByName(name);
    function.instructions.push_back({.kind = opcode_info.kind,
                                     .flags = opcode_info.flags,
                                     .class_name = opcode_info.class_name});
  }
  function.instructions.back().line = function.instructions.back().offset = line_number;
}

}  // namespace

LiftedDump liftDump(const MirDump& dump, const Family& family, const Modes& modes) {
  LiftedDump lifted{{.family = &family, .modes = modes}};
  Function& function = lifted.function;
  for (const MirBlock& block : dump.blocks) {
    const uint32_t begin = function.instructions.size();
    // A placeholder, so that no block is empty.
    function.instructions.push_back(
        {.kind = Kind::Wait, .line = block.line, .offset = block.line, .class_name = "wait"});
    for (const MirLine& instruction : block.instructions)
      addInstruction(instruction.text, instruction.number, lifted);
    function.blocks.push_back(
        {begin, static_cast<uint32_t>(function.instructions.size()), block.successors});
    lifted.layout.blocks.push_back({block.line});
  }
  lifted.layout.function_ends = {dump.end_line};
  return lifted;
}

std::optional<Wait> parseNamedWait(StringRef operand) {
  operand = operand.trim();
  if (!operand.consume_front(".")) return std::nullopt;
  Wait wait;
  for (const Counter counter : kCounters) {
    std::string name(getName(counter));
    std::erase(name, '_');
    const std::string prefixed_operand = "_" + operand.lower();
    StringRef digits = StringRef(prefixed_operand).split("_" + name + "_").second;
    if (unsigned bound = 0; !digits.consumeInteger(10, bound)) wait.tightenBound(counter, bound);
  }
  return wait;
}

}  // namespace waitfuzz
