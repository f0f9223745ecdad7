#include "src/toolchain/machine_builder.h"

#include <array>
#include <vector>

#include "llvm/ADT/StringMap.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

#include "src/lift/mc.h"
#include "src/lift/opcodes.h"
#include "src/lift/registers.h"

namespace waitfuzz {
namespace {

unsigned getOpcodeByName(llvm::StringRef name) {
  const std::optional<unsigned> opcode = findOpcode(name);
  if (!opcode) llvm::reportFatalUsageError("this LLVM has no opcode " + name);
  return *opcode;
}

// Opcode names and formats have static storage, so their addresses are the cheapest key.
unsigned getOpcode(const MachineOp& op) {
  static llvm::DenseMap<std::pair<const void*, unsigned>, unsigned> opcodes;
  const WaitFormat* format = op.wait_format;
  const void* key = format != nullptr ? static_cast<const void*>(format) : op.opcode.data();
  const auto [entry, is_new] = opcodes.try_emplace({key, op.soft ? 1 : 0});
  if (is_new && format != nullptr && format->syntax == WaitFormat::Syntax::Depctr) {
    entry->second = getOpcodeByName("S_WAITCNT_DEPCTR");
  } else if (is_new) {
    entry->second = getOpcodeByName(format != nullptr ? llvm::StringRef(format->mnemonic).upper() +
                                                            (op.soft ? "_soft" : "")
                                                      : std::string(op.opcode));
  }
  return entry->second;
}

using Variant = MachineOp::RegisterVariant;

// For each register number, the member of a register class that starts at that number, or else the
// nearest lower member.
struct RegisterClassMembers {
  static constexpr size_t kRegisterCount = 64;
  using RegisterTable = std::array<llvm::MCRegister, kRegisterCount>;
  std::array<RegisterTable, 5> vgprs{};  // Indexed by MachineOp::RegisterVariant.
  RegisterTable sgprs{};
  llvm::MCRegister vcc;
  llvm::MCRegister null;
};

RegisterClassMembers computeClassMembers(const llvm::TargetRegisterClass& register_class) {
  RegisterClassMembers members;
  for (const llvm::MCPhysReg reg : register_class) {
    const RegisterRange units = getRegisterRange(reg);
    const llvm::StringRef name = getMcTables().registers->getName(reg);
    if (name == "SGPR_NULL") members.null = reg;
    if (name == "VCC" || name == "VCC_LO") members.vcc = reg;
    const auto insert_register = [&](RegisterClassMembers::RegisterTable& table,
                                     RegisterUnit base) {
      if (units.count != 0 && units.first >= base && units.first < base + table.size())
        table[units.first - base] = reg;
    };
    const auto get_vgpr_table = [&](Variant variant) -> auto& {
      return members.vgprs[toIndex(variant)];
    };
    insert_register(members.sgprs, unit::kSgpr);
    insert_register(get_vgpr_table(units.halves == kHighHalf ? Variant::HighHalf : Variant::Plain),
                    unit::kVgpr);
    insert_register(get_vgpr_table(Variant::Accumulator), unit::kAgpr);
    insert_register(get_vgpr_table(Variant::HighBank), unit::kVgpr + 256);
    if (units.halves != kHighHalf)
      insert_register(get_vgpr_table(Variant::HighIndex), unit::kVgpr + 160);
  }
  const auto fill_gaps = [](RegisterClassMembers::RegisterTable& table) {
    for (size_t i = 1; i < table.size(); ++i) table[i] = table[i] ? table[i] : table[i - 1];
  };
  fill_gaps(members.sgprs);
  std::ranges::for_each(members.vgprs, fill_gaps);
  // A class that contains only accumulators has no plain VGPR.
  if (members.vgprs[0][0] == 0) members.vgprs[0] = members.vgprs[toIndex(Variant::Accumulator)];
  return members;
}

const RegisterClassMembers& getClassMembers(const llvm::TargetRegisterClass& register_class) {
  static std::vector<std::unique_ptr<RegisterClassMembers>> members_by_class(
      getMcTables().registers->getNumRegClasses());
  std::unique_ptr<RegisterClassMembers>& members = members_by_class[register_class.getID()];
  if (!members)
    members = std::make_unique<RegisterClassMembers>(computeClassMembers(register_class));
  return *members;
}

// The first operand that accepts both an SGPR and a VGPR clears `scalar_source`.
llvm::MCRegister chooseRegister(const RegisterClassMembers& members, const MachineOp& op,
                                size_t index, bool& scalar_source) {
  if (op.wait_format != nullptr) return members.null;
  index %= op.vgprs.size();
  if (members.vgprs[0][0] != 0 && !(members.sgprs[0] != 0 && std::exchange(scalar_source, false))) {
    const RegisterClassMembers::RegisterTable& variant = members.vgprs[toIndex(op.variant)];
    const bool uses_variant = (op.variant_mask >> index & 1) != 0 && variant[0] != 0;
    return (uses_variant ? variant : members.vgprs[0])[op.vgprs[index]];
  }
  if (op.sgprs[index] != MachineOp::kVcc) return members.sgprs[op.sgprs[index]];
  return members.vcc != 0 ? members.vcc : members.sgprs[0];
}

unsigned getAddressSpace(MemoryOperandSpace space) {
  switch (space) {
    case MemoryOperandSpace::Global:
      return llvm::AMDGPUAS::GLOBAL_ADDRESS;
    case MemoryOperandSpace::Lds:
      return llvm::AMDGPUAS::LOCAL_ADDRESS;
    case MemoryOperandSpace::Constant:
      return llvm::AMDGPUAS::CONSTANT_ADDRESS;
    case MemoryOperandSpace::Private:
      return llvm::AMDGPUAS::PRIVATE_ADDRESS;
    default:
      return llvm::AMDGPUAS::FLAT_ADDRESS;
  }
}

}  // namespace

MachineBuilder::MachineBuilder(llvm::MachineFunction& function) : function_(function) {
  function.getProperties().resetIsSSA().resetTracksLiveness().setNoPHIs().setNoVRegs();
  function.getRegInfo().freezeReservedRegs();
}

void MachineBuilder::replaceBody(const MachineProgram& program) {
  while (!function_.empty()) function_.erase(function_.begin());
  function_.RenumberBlocks();
  llvm::SmallVector<llvm::MachineBasicBlock*, 32> blocks;
  for (size_t i = 0; i < program.blocks.size(); ++i) {
    function_.push_back(blocks.emplace_back(function_.CreateMachineBasicBlock()));
  }
  for (size_t i = 0; i < blocks.size(); ++i) {
    llvm::MachineBasicBlock& block = *blocks[i];
    for (const MachineOp& op : program.blocks[i]) appendInstruction(block, op, blocks);
    if ((block.empty() || !block.back().isBarrier()) && !block.isSuccessor(blocks[i + 1])) {
      block.addSuccessorWithoutProb(blocks[i + 1]);
    }
  }
  // As for a parsed function: in wave32, an implicit vcc becomes vcc_lo.
  function_.getSubtarget().mirFileLoaded(function_);
}

void MachineBuilder::appendInstruction(llvm::MachineBasicBlock& block, const MachineOp& op,
                                       llvm::ArrayRef<llvm::MachineBasicBlock*> blocks) {
  const llvm::TargetInstrInfo& info = *function_.getSubtarget().getInstrInfo();
  const llvm::MCInstrDesc& description = info.get(getOpcode(op));
  const llvm::MachineInstrBuilder instruction_builder =
      llvm::BuildMI(block, block.end(), {}, description);
  if (description.isBranch()) {
    instruction_builder.addMBB(blocks[op.destination]);
    block.addSuccessorWithoutProb(blocks[op.destination]);
    return;
  }
  if (description.getOpcode() == llvm::TargetOpcode::INLINEASM)
    return addInlineAsm(instruction_builder, op);
  bool scalar_source = op.scalar_source;
  size_t register_count = 0;
  size_t immediate_count = 0;
  for (unsigned i = 0; i < description.getNumOperands(); ++i) {
    const llvm::TargetRegisterClass* register_class = info.getRegClass(description, i);
    if (const int tied = description.getOperandConstraint(i, llvm::MCOI::TIED_TO); tied >= 0) {
      instruction_builder.addUse(instruction_builder.getReg(tied));
    } else if (register_class != nullptr) {
      instruction_builder.addReg(
          chooseRegister(getClassMembers(*register_class), op, register_count++, scalar_source),
          llvm::getDefRegState(i < description.getNumDefs()));
    } else {
      const int32_t leading_immediate = immediate_count == 0
                                            ? op.immediates.first
                                            : (immediate_count == 1 ? op.immediates.second : 0);
      instruction_builder.addImm(i + 1 == description.getNumOperands() ? op.immediates.last
                                                                       : leading_immediate);
      ++immediate_count;
    }
  }
  addMemoryOperands(*instruction_builder, op.address_space);
}

void MachineBuilder::addInlineAsm(const llvm::MachineInstrBuilder& instruction_builder,
                                  const MachineOp& op) {
  using Flag = llvm::InlineAsm::Flag;
  static const llvm::MCInstrDesc& move =
      getMcTables().instructions->get(getOpcodeByName("V_READFIRSTLANE_B32"));
  const llvm::TargetInstrInfo& info = *function_.getSubtarget().getInstrInfo();
  const RegisterClassMembers& members =
      getClassMembers(*info.getRegClass(move, op.scalar_source ? 0 : 1));
  bool scalar_source = op.scalar_source;
  instruction_builder.addExternalSymbol("").addImm(llvm::InlineAsm::Extra_HasSideEffects);
  instruction_builder.addImm(Flag(llvm::InlineAsm::Kind::RegDef, 1))
      .addDef(chooseRegister(members, op, 0, scalar_source));
  instruction_builder.addImm(Flag(llvm::InlineAsm::Kind::RegUse, 1))
      .addUse(chooseRegister(members, op, 1, scalar_source));
}

void MachineBuilder::addMemoryOperands(llvm::MachineInstr& instruction, MemoryOperandSpace space) {
  using Operand = llvm::MachineMemOperand;
  const auto add_operand = [&](MemoryOperandSpace operand_space, Operand::Flags flags) {
    Operand*& operand = memory_operands_[{getAddressSpace(operand_space), flags}];
    if (operand == nullptr) {
      operand =
          function_.getMachineMemOperand(llvm::MachinePointerInfo(getAddressSpace(operand_space)),
                                         flags, llvm::LLT::scalar(32), llvm::Align(4));
    }
    instruction.addMemOperand(function_, operand);
  };
  if (space == MemoryOperandSpace::GlobalToLds) {
    add_operand(MemoryOperandSpace::Global, Operand::MOLoad);
    add_operand(MemoryOperandSpace::Lds, Operand::MOStore);
  } else if (space != MemoryOperandSpace::Unspecified && instruction.mayLoadOrStore()) {
    add_operand(space, (instruction.mayLoad() ? Operand::MOLoad : Operand::MONone) |
                           (instruction.mayStore() ? Operand::MOStore : Operand::MONone));
  }
}

}  // namespace waitfuzz
