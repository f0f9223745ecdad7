#include "src/lift/operands.h"

#include <algorithm>

#include "llvm/ADT/STLExtras.h"

#include "src/lift/mc.h"

namespace waitfuzz {
namespace {

bool containsAny(llvm::StringRef name, std::initializer_list<llvm::StringRef> parts) {
  return llvm::any_of(parts, [&](llvm::StringRef part) { return name.contains(part); });
}

// A GPU-dependent register class is given as an index. Outside VALU operations, every such class is
// a vector class.
bool isVectorOperand(const llvm::MCOperandInfo& operand) {
  if (operand.RegClass < 0) return false;
  if (operand.isLookupRegClassByHwMode()) return true;
  const llvm::StringRef name = getMcTables().registers->getRegClassName(
      &getMcTables().registers->getRegClass(operand.RegClass));
  return name.starts_with("V") || name.starts_with("A");
}

// `part` is one of the two operations of a dual-issue instruction, or else the whole name.
std::vector<OperandRole> getSourceRoles(llvm::StringRef part, bool is_dual_issue,
                                        bool is_e96_encoding) {
  using enum OperandRole;
  if (part.contains("FMAMK")) return {Src0, Src2};
  if (!is_dual_issue || part.starts_with("FMA_") ||
      (is_e96_encoding && part.starts_with("CNDMASK")))
    return {Src0, Src1, Src2};
  if (part.starts_with("MOV_")) return {Src0};
  return {Src0, Src1};
}

void describeValu(llvm::StringRef name, const llvm::MCInstrDesc& description,
                  std::vector<OperandInfo>& operands) {
  const bool is_dual_issue = name.consume_front("V_DUAL_");
  const auto [x, y] = name.split("_X_");
  std::vector<OperandRole> roles =
      getSourceRoles(is_dual_issue ? x : name, is_dual_issue, name.contains("_e96"));
  if (is_dual_issue)
    llvm::append_range(roles, getSourceRoles(y, is_dual_issue, name.contains("_e96")));
  const bool has_indexed_destination = containsAny(name, {"MOVRELD", "MOVRELSD", "SWAPREL"});
  size_t source_index = 0;
  for (unsigned i = 0; i < operands.size(); ++i) {
    OperandInfo& operand = operands[i];
    if (description.operands()[i].RegClass < 0) continue;
    const int tied_index = description.getOperandConstraint(i, llvm::MCOI::TIED_TO);
    operand.writes |= has_indexed_destination && i == 0;
    if (operand.writes) {
      operand.register_template.role =
          i == 1 && !is_dual_issue ? OperandRole::Src0 : OperandRole::Dst;  // A swap writes two.
      operand.register_template.indexed = has_indexed_destination;
    } else if (tied_index >= 0 && !name.starts_with("V_WMMA")) {
      operand.register_template = operands[tied_index].register_template;
      // The disassembler omits the low bit of the second operation's accumulator.
      if (is_dual_issue) operand.alias_index = tied_index;
    } else if (source_index < roles.size()) {
      operand.register_template.role = roles[source_index++];
      operand.register_template.indexed = name.contains("MOVRELS");
    }
  }
}

// Returns the register halves that a load writes, or that a store reads.
uint8_t getAccessedHalves(llvm::StringRef stem, bool is_load) {
  if (stem.starts_with("IMAGE") || stem.contains("D16_XY")) return kBothHalves;
  if (stem.contains("D16_HI")) return kHighHalf;
  if (stem.contains("_D16")) return kLowHalf;
  const bool is_narrow_store =
      containsAny(stem, {"STORE_BYTE", "STORE_SHORT", "WRITE_B8", "WRITE_B16"});
  return is_narrow_store && !is_load ? kLowHalf : kBothHalves;
}

void describeMemory(llvm::StringRef name, const llvm::MCInstrDesc& description,
                    const OpcodeInfo& opcode_info, std::vector<OperandInfo>& operands) {
  using enum OperandRole;
  const llvm::StringRef stem = opcode_info.stem;
  const bool has_data_operand = containsAny(stem, {"STORE", "ATOMIC"}) && !stem.contains("_LDS");
  // The roles of the vector sources in order, and the index of the data operand among them.
  std::vector<OperandRole> roles = {Src0, Src1, Src2};
  size_t data_index =
      opcode_info.layout == OperandLayout::Ds || has_data_operand ? 1 : roles.size();
  if (opcode_info.layout == OperandLayout::Buffer && has_data_operand) {
    roles = {Dst, Src0, Src1, Src2};
    data_index = 0;
  } else if (stem.contains("ADDTID") || stem.starts_with("SCRATCH_STORE")) {
    roles = {Src1, Src0};
    data_index = 0;
  } else if (opcode_info.layout == OperandLayout::Flat && opcode_info.kind == Kind::AsyncLoad) {
    roles = {Dst, Src0};
  }
  const bool is_unpacked = name.contains("_gfx80");
  size_t source_index = 0;
  for (unsigned i = 0; i < operands.size(); ++i) {
    OperandInfo& operand = operands[i];
    if (!isVectorOperand(description.operands()[i])) continue;
    // The last operand of a d16 load is the tied destination, which the hardware does not read.
    if (i + 1 == operands.size() && description.getNumDefs() != 0 && !description.mayStore()) {
      operand.used = false;
    } else if (operand.writes) {
      operand.register_template.role = Dst;
      if (!is_unpacked)
        operand.register_template.halves = getAccessedHalves(stem, /*is_load=*/true);
      // The result is declared as wide as its tied data operand, which contains two values.
      operand.uses_first_half =
          opcode_info.layout == OperandLayout::Buffer && stem.contains("CMPSWAP");
    } else {
      operand.register_template.is_store_data = source_index == data_index;
      if (source_index == data_index && !is_unpacked)
        operand.register_template.halves = getAccessedHalves(stem, /*is_load=*/false);
      if (source_index < roles.size()) operand.register_template.role = roles[source_index];
      ++source_index;
    }
  }
}

}  // namespace

std::vector<OperandInfo> describeOperands(llvm::StringRef name,
                                          const llvm::MCInstrDesc& description,
                                          const OpcodeInfo& opcode_info) {
  std::vector<OperandInfo> operands(description.getNumOperands());
  for (unsigned i = 0; i < description.getNumDefs(); ++i) operands[i].writes = true;
  if (opcode_info.layout == OperandLayout::Valu) describeValu(name, description, operands);
  if (opcode_info.layout == OperandLayout::Ds || opcode_info.layout == OperandLayout::Flat ||
      opcode_info.layout == OperandLayout::Buffer) {
    describeMemory(name, description, opcode_info, operands);
  }
  if (name.starts_with("S_MOVREL")) {
    operands[0].writes = true;
    operands[0].register_template.indexed = name.contains("D_");
    operands[1].register_template.indexed = name.contains("RELS");
  }
  return operands;
}

}  // namespace waitfuzz
