#include "src/lift/instruction.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

#include "oracles/encoding.h"
#include "src/lift/mc.h"
#include "src/lift/opcodes.h"
#include "src/lift/registers.h"

namespace waitfuzz {
namespace {

using Operands = llvm::ArrayRef<llvm::MCOperand>;

// `reverse_index` counts from the last operand. Returns 0 if that operand is not an immediate.
int64_t getImmediate(Operands operands, size_t reverse_index = 0) {
  if (reverse_index >= operands.size()) return 0;
  const llvm::MCOperand& operand = operands[operands.size() - 1 - reverse_index];
  return operand.isImm() ? operand.getImm() : 0;
}

// A load into half of a register ends in an operand that is tied to its result.
Operands dropTiedRegister(Operands operands) {
  return operands.empty() || operands.back().isImm() ? operands : operands.drop_back();
}

bool liftWait(const Family& family, const OpcodeInfo& opcode_info, Operands operands,
              Instruction& instruction) {
  const auto formats = family.getFormats();
  const auto format = llvm::find_if(formats, [&](const WaitFormat& f) {
    return f.syntax == WaitFormat::Syntax::Depctr
               ? opcode_info.stem == "S_WAITCNT_DEPCTR"
               : llvm::StringRef(opcode_info.stem).equals_insensitive(f.mnemonic);
  });
  if (format == formats.end()) return false;
  // ENC-SOPK: a register adds an unknown amount to the threshold.
  if (operands.size() == 2 && getRegisterRange(operands[0].getReg()).count != 0) return false;
  if (!operands.empty() && !operands.back().isImm()) return false;
  instruction.wait = decodeWait(family, {&*format, static_cast<uint16_t>(getImmediate(operands))});
  return true;
}

Kind getExportKind(int64_t target) {
  if (target >= 32) return Kind::ExportParameter;
  if (target >= 21) return Kind::ExportBlend;
  if (target == 20) return Kind::ExportPrimitive;
  return target >= 12 ? Kind::ExportPosition : Kind::ExportColor;
}

void liftSetRegister(const Family& family, Operands operands, Instruction& instruction) {
  constexpr unsigned kMode = 1;
  constexpr unsigned kSchedulingMode = 26;
  const unsigned selector = getImmediate(operands);
  const unsigned id = selector & 63;
  const unsigned first_bit = selector >> 6 & 31;
  const unsigned end_bit = first_bit + (selector >> 11 & 31) + 1;
  const bool is_constant = operands.front().isImm();
  const auto value = static_cast<uint32_t>(getImmediate(operands, 1));
  if (id == kSchedulingMode && first_bit == 0 && family.hasAllFeatures(kExpertMode)) {
    instruction.flags |= kSetsExpert;
    instruction.immediate = is_constant ? int32_t(value & 3) : -1;
  }
  if (id != kMode || !family.hasAllFeatures(kVgprBanks)) return;
  instruction.flags |= kWritesMode;
  if (constexpr unsigned kReplayMode = 25; first_bit <= kReplayMode && end_bit > kReplayMode) {
    const bool single_group = is_constant && (value >> (kReplayMode - first_bit) & 1) == 0;
    instruction.flags |= single_group ? kSetsSingleGroup : kSetsMultiGroup;
  }
  if (is_constant || (first_bit < 20 && end_bit > 12)) instruction.flags |= kSetsBanks;
  // MSB-SETREG: MODE has dst first, where s_set_vgpr_msb has it last.
  instruction.immediate = is_constant ? int32_t((value >> 14 & 63) | (value >> 12 & 3) << 6) : -1;
}

void liftImmediates(const Family& family, const OpcodeInfo& opcode_info, Operands operands,
                    Instruction& instruction) {
  const int64_t last_immediate = getImmediate(operands);
  switch (opcode_info.layout) {
    case OperandLayout::Interpolation:
      instruction.wait = clampWait(family, {{Counter::Exp, last_immediate}});
      return;
    case OperandLayout::Direct:
      instruction.wait =
          clampWait(family, opcode_info.stem.starts_with("LDS")
                                ? Wait{{Counter::VaVdst, last_immediate}}
                                : Wait{{Counter::VaVdst, getImmediate(operands, 1)},
                                       {Counter::VmVsrc, last_immediate == 0 ? 0 : Wait::kNone}});
      return;
    case OperandLayout::Ds: {
      // The last operands are the offsets, the GDS bit if any, and an optional tied register.
      const Operands leading_operands = dropTiedRegister(operands);
      if (leading_operands.size() >= 2 && leading_operands.end()[-2].isImm() &&
          getImmediate(leading_operands) != 0 && instruction.kind == Kind::Lds &&
          family.hasAllFeatures(kGds) && !opcode_info.stem.starts_with("DS_BVH")) {
        instruction.kind = Kind::Gds;
        instruction.class_name = "gds";
      }
      // Only gfx11's manual has HAZ-GWS.
      if (!family.hasAllFeatures(kDeallocMessage)) instruction.flags &= ~kWaveSync;
      return;
    }
    case OperandLayout::Flat:
    case OperandLayout::Buffer: {
      // The cache policy is the last immediate, but a buffer load or store has a swizzle bit after
      // it.
      const bool has_swizzle =
          opcode_info.layout == OperandLayout::Buffer && !instruction.hasFlag(kAtomic);
      instruction.immediate =
          static_cast<int16_t>(getImmediate(dropTiedRegister(operands), has_swizzle ? 1 : 0));
      return;
    }
    case OperandLayout::Export:
      instruction.kind = getExportKind(operands.front().getImm());
      return;
    case OperandLayout::Message:
      if (family.hasAllFeatures(kDeallocMessage) ? (last_immediate & 0xff) == 3
                                                 : (last_immediate & 0xf) == 3) {
        instruction.flags |= family.hasAllFeatures(kDeallocMessage) ? kDealloc : kGsDone;
      }
      return;
    case OperandLayout::SetRegister:
      return liftSetRegister(family, operands, instruction);
    default:
      instruction.immediate = static_cast<int16_t>(last_immediate);
      if (instruction.hasFlag(kSetsBanks)) instruction.immediate &= 0xff;
      if (instruction.kind == Kind::Sleep && instruction.immediate < 0)
        instruction.flags |= kNeedsXZero;
  }
}

// An export reads the sources that its mask enables. A compressed one has two halves in each.
bool isExportSourceEnabled(Operands operands, size_t source_index) {
  const int64_t mask = getImmediate(operands);
  if (getImmediate(operands, 1) == 0) return (mask >> source_index & 1) != 0;
  return source_index < 2 && (mask >> 2 * source_index & 3) != 0;
}

uint8_t addRegisters(Function& function, const OpcodeInfo& opcode_info, Operands operands,
                     llvm::ArrayRef<llvm::MCPhysReg> implicit_registers, bool writes) {
  const size_t initial_count = function.registers.size();
  for (size_t i = 0; i < std::min(operands.size(), opcode_info.operands.size()); ++i) {
    const OperandInfo& operand = opcode_info.operands[i];
    if (operand.writes != writes || !operand.used || !operands[i].isReg()) continue;
    const RegisterRange register_range =
        getRegisterRange(operands[operand.alias_index.value_or(i)].getReg());
    if (register_range.count == 0 ||
        (opcode_info.layout == OperandLayout::Export && !isExportSourceEnabled(operands, i - 1)))
      continue;
    RegisterRange& added = function.registers.emplace_back(operand.register_template);
    added.first = register_range.first;
    added.count = operand.uses_first_half ? (register_range.count + 1) / 2 : register_range.count;
    if (register_range.halves != kBothHalves || register_range.count > 1)
      added.halves = register_range.halves;
    added.indexed &= register_range.isVector() == isValu(opcode_info.kind);
  }
  for (const llvm::MCPhysReg reg : implicit_registers) {
    RegisterRange register_range = getRegisterRange(reg);
    // MCInstrDesc describes wave64. In wave32, a lane mask is only the low half.
    if (function.modes.wave32 &&
        (register_range.first == unit::kVcc || register_range.first == unit::kExec))
      register_range.count = 1;
    if (register_range.count != 0) function.registers.push_back(register_range);
  }
  return function.registers.size() - initial_count;
}

}  // namespace

AddressSpaceClass getAddressSpaceClass(unsigned address_space) {
  if (address_space == llvm::AMDGPUAS::FLAT_ADDRESS) return AddressSpaceClass::Generic;
  if (address_space == llvm::AMDGPUAS::LOCAL_ADDRESS) return AddressSpaceClass::Lds;
  return address_space == llvm::AMDGPUAS::PRIVATE_ADDRESS ? AddressSpaceClass::Scratch
                                                          : AddressSpaceClass::Global;
}

void applyAddressSpace(Instruction& instruction, AddressSpaceClass address_space,
                       const Modes& modes) {
  if (!isVmem(instruction.kind)) return;
  if (address_space == AddressSpaceClass::Unspecified && modes.flat_is_global)
    address_space = AddressSpaceClass::Global;
  const bool is_store = instruction.kind == Kind::VmemStore || instruction.kind == Kind::FlatStore;
  if (is_store && !instruction.hasFlag(kSegmentEncoded | kCacheOp) &&
      !instruction.class_name.starts_with("image") &&
      (address_space == AddressSpaceClass::Scratch ||
       address_space == AddressSpaceClass::Generic)) {
    instruction.flags |= kScratchStore;
  }
  if (!instruction.hasFlag(kFlatEncoded)) return;
  if (address_space == AddressSpaceClass::Lds) instruction.kind = Kind::Lds;
  if (address_space == AddressSpaceClass::Global || address_space == AddressSpaceClass::Scratch) {
    instruction.kind = is_store ? Kind::VmemStore : Kind::VmemLoad;
  }
}

Instruction& liftInstruction(Function& function, unsigned opcode, Operands operands) {
  const OpcodeInfo& opcode_info = getOpcodeInfo(opcode);
  const llvm::MCInstrDesc& description = getMcTables().instructions->get(opcode);
  Instruction& instruction = function.instructions.emplace_back(Instruction{
      .kind = opcode_info.kind,
      .first_register = static_cast<uint32_t>(function.registers.size()),
      .flags = opcode_info.flags,
      .opcode = opcode,
      .class_name = opcode_info.class_name,
  });
  if (opcode_info.layout == OperandLayout::Meta) return instruction;
  instruction.write_count =
      addRegisters(function, opcode_info, operands, description.implicit_defs(), /*writes=*/true);
  instruction.read_count =
      addRegisters(function, opcode_info, operands, description.implicit_uses(), /*writes=*/false);

  if (opcode_info.kind != Kind::Wait)
    liftImmediates(*function.family, opcode_info, operands, instruction);
  if (!opcode_info.has_rule || (opcode_info.kind == Kind::Wait &&
                                !liftWait(*function.family, opcode_info, operands, instruction))) {
    function.markUnchecked(function.instructions.size() - 1,
                           "no rule for " + getMcTables().instructions->getName(opcode).str());
  }
  return instruction;
}

}  // namespace waitfuzz
