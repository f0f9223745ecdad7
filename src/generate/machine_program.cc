#include "src/generate/machine_program.h"

#include <algorithm>
#include <utility>

#include "oracles/function.h"
#include "src/generate/machine_ops.h"

namespace waitfuzz {
namespace {

struct GroupChoice {
  OpcodeGroup group;
  unsigned weight;
};

constexpr GroupChoice kGroups[] = {
    {OpcodeGroup::Alu, 17},     {OpcodeGroup::Scalar, 5},  {OpcodeGroup::Global, 9},
    {OpcodeGroup::Flat, 4},     {OpcodeGroup::Buffer, 5},  {OpcodeGroup::Scratch, 2},
    {OpcodeGroup::Lds, 8},      {OpcodeGroup::Dma, 3},     {OpcodeGroup::Barrier, 2},
    {OpcodeGroup::Image, 4},    {OpcodeGroup::Export, 4},  {OpcodeGroup::Gds, 2},
    {OpcodeGroup::Message, 2},  {OpcodeGroup::Call, 1},    {OpcodeGroup::Wait, 3},
    {OpcodeGroup::SoftWait, 3}, {OpcodeGroup::Branch, 11},
};

MachineProgram makeEmptyProgram(const Input& input) {
  MachineProgram program{input.getMachineOptions(), {{}, {}}};
  const Target& target = *program.options.target;
  const uint8_t option_bits = input.getOptionBits();
  if ((option_bits & 12) == 8) program.convention = CallingConvention::Callable;
  if ((option_bits & 12) == 12 && target.hasFeature(kExportInstructions))
    program.convention = CallingConvention::PixelShader;
  program.expert_mode = (option_bits & 32) != 0 && target.hasFeature(kExpertMode);
  program.expands_waits = (option_bits & 192) == 192;
  CompileOptions& options = program.options;
  if (target.hasFeature(kTrue16))
    options.addFeature((option_bits & 16) != 0 ? "+real-true16" : "-real-true16");
  // GPUs with both XNACK and true16 have one wave size, so bit 0 is unused and selects XNACK.
  if (target.hasFeature(kXnack) && (option_bits & (target.hasFeature(kTrue16) ? 1 : 16)) != 0)
    options.addFeature("+xnack");
  if (input.getRareOptionIndex() == 13) options.opt_level = 0;
  if (input.getRareOptionIndex() == 14) options.addFeature("+precise-memory");
  program.dynamic_vgprs = input.getRareOptionIndex() == 15 && target.hasFeature(kExpertMode) &&
                          computeModes(target, options.features).wave32;
  return program;
}

// The generation biases of one case.
struct GenerationPolicy {
  explicit GenerationPolicy(const Input& input)
      : disabled_groups((input.getBiasByte(0) | input.getBiasByte(1) << 8) << 1),
        vgpr_count(4U << (input.getBiasByte(2) & 3)),
        sgpr_count(8U << (input.getBiasByte(2) >> 2 & 3) % 3),
        deep_queues((input.getBiasByte(2) & 0x70) == 0x70) {
    // Half of the cases keep most groups enabled, so that rare groups occur together.
    if ((input.getBiasByte(2) & 0x80) == 0)
      disabled_groups &= (input.getBiasByte(3) | input.getBiasByte(4) << 8) << 1;
  }

  unsigned disabled_groups;
  unsigned vgpr_count;
  unsigned sgpr_count;
  bool deep_queues;
};

class MachineProgramGenerator {
 public:
  explicit MachineProgramGenerator(const Input& input)
      : program_(makeEmptyProgram(input)),
        true16_(program_.options.features.find("+real-true16") != std::string::npos),
        family_(program_.options.getFamily()),
        policy_(input),
        exit_selector_(input.getBiasByte(4) >> 6) {}

  void addRecord(Input::Record record) {
    const OpcodeGroup group = selectWeighted(kGroups, record[0], [&](GroupChoice c) {
                                return isGroupEnabled(c.group);
                              }).group;
    if (group == OpcodeGroup::Branch) return addBranch(record);
    if (group == OpcodeGroup::Wait || group == OpcodeGroup::SoftWait) {
      return addWait(record, group == OpcodeGroup::SoftWait);
    }
    addInstruction(group, record);
  }

  MachineProgram finishProgram() && {
    program_.blocks.back().push_back({.opcode = chooseExitOpcode(exit_selector_)});
    const uint32_t last_block_index = program_.blocks.size() - 1;
    for (std::vector<MachineOp>& block : program_.blocks) {
      for (MachineOp& op : block) op.destination = std::min(op.destination, last_block_index);
    }
    return std::move(program_);
  }

 private:
  std::string_view chooseExitOpcode(uint8_t byte) const {
    constexpr std::string_view kCallableExitOpcodes[] = {"SI_RETURN", "S_SETPC_B64_return",
                                                         "SI_TCRETURN", "S_ENDPGM"};
    if (program_.convention == CallingConvention::Callable) return kCallableExitOpcodes[byte % 4];
    return program_.convention == CallingConvention::PixelShader && byte % 2 != 0
               ? "SI_RETURN_TO_EPILOG"
               : "S_ENDPGM";
  }

  bool isGroupEnabled(OpcodeGroup group) const {
    return (policy_.disabled_groups >> toIndex(group) & 1) == 0 &&
           (group >= OpcodeGroup::Wait || !getOpcodeChoices(family_, group).empty());
  }

  void addInstruction(OpcodeGroup group, Input::Record record) {
    const std::span<const OpcodeChoice> choices = getOpcodeChoices(family_, group);
    const OpcodeChoice* choice = &choices[record[1] % choices.size()];
    if ((choice->required_features & kTrue16) != 0 && !true16_) choice = &choices.front();
    MachineOp op{.opcode = choice->opcode,
                 .scalar_source = (record[6] & 3) == 3,
                 .address_space = (record[6] & 12) == 12 && group != OpcodeGroup::Image
                                      ? MemoryOperandSpace::Unspecified
                                      : choice->address_space,
                 .variant_mask = static_cast<uint8_t>(record[6] >> 4),
                 .immediates = choice->immediates};
    if (op.immediates.last == OpcodeChoice::kAnyCount) op.immediates.last = 7 - record[7] % 8;
    if (true16_) {
      op.variant = MachineOp::RegisterVariant::HighHalf;
    } else if (family_.hasAllFeatures(kVgprBanks)) {
      op.variant = MachineOp::RegisterVariant::HighBank;
    } else if (family_.hasAllFeatures(kAgprMemory) && op.variant_mask >= 12) {
      // The data and the result of one instruction must be in the same register file.
      op.variant = MachineOp::RegisterVariant::Accumulator;
      op.variant_mask = 15;
    } else if (family_.hasAllFeatures(kDeallocMessage)) {
      // The pass deallocates VGPRs before the program ends only if the wave uses many.
      op.variant = MachineOp::RegisterVariant::HighIndex;
    }
    for (size_t i = 0; i < op.vgprs.size(); ++i) {
      const uint8_t byte = record[2 + i];
      op.vgprs[i] = byte % policy_.vgpr_count;
      op.sgprs[i] = byte >= 240 ? MachineOp::kVcc : byte % policy_.sgpr_count;
    }
    // Repeat counts near the limits of a 4-bit and a 6-bit counter.
    constexpr unsigned kRepeatCounts[] = {2, 3, 6, 13, 14, 15, 61, 63};
    const bool is_repeated = policy_.deep_queues && group != OpcodeGroup::Alu && record[7] >= 224;
    program_.blocks.back().insert(program_.blocks.back().end(),
                                  is_repeated ? kRepeatCounts[record[7] % 8] : 1, op);
  }

  void addWait(Input::Record record, bool soft) {
    // The waits that the pass reads and rewrites. Only fences produce soft waits, with count 0.
    std::vector<const WaitFormat*> formats;
    for (const WaitFormat& format : family_.getFormats()) {
      if (format.fields.empty() ||
          (format.syntax == WaitFormat::Syntax::Depctr && (soft || !program_.expert_mode)))
        continue;
      const Counter first_counter = format.fields.front().counter;
      if (format.syntax == WaitFormat::Syntax::NullAndImmediate && first_counter != Counter::Vs)
        continue;
      const bool is_combined_wait =
          format.syntax == WaitFormat::Syntax::Immediate && format.fields.size() > 1;
      const bool is_fence_counter = first_counter != Counter::Exp &&
                                    first_counter != Counter::Async &&
                                    first_counter != Counter::Tensor;
      if (!soft || (is_fence_counter && !is_combined_wait)) formats.push_back(&format);
    }
    const WaitFormat& format = *formats[record[1] % formats.size()];
    Wait wait;
    for (size_t i = 0; i < format.fields.size(); ++i) {
      const uint8_t byte = record[2 + i % 6];
      if (format.fields.size() > 1 && byte >= 160) continue;
      wait.tightenBound(format.fields[i].counter, soft ? 0 : byte % (byte < 128 ? 4 : 64));
    }
    program_.blocks.back().push_back(
        {.immediates = {packWait(format, wait).immediate}, .wait_format = &format, .soft = soft});
  }

  void addBranch(Input::Record record) {
    constexpr std::string_view kBranches[] = {"S_CBRANCH_SCC1", "S_CBRANCH_VCCNZ",
                                              "S_CBRANCH_EXECZ"};
    const uint32_t block_index = program_.blocks.size() - 1;
    const uint32_t block_distance = record[2] % 4;
    MachineOp op{.opcode = kBranches[record[3] % 3],
                 .destination = block_index + 2 + block_distance};
    switch (record[1] % 8) {
      case 0:  // Only a new block, which may be entered by a jump, as from a preheader.
        op = record[4] % 2 == 0 ? MachineOp()
                                : MachineOp{.opcode = "S_BRANCH", .destination = block_index + 1};
        break;
      case 1:
      case 2:
      case 3:  // A loop.
        op.destination = std::max(block_index, block_distance + 1) - block_distance;
        break;
      case 4:
      case 5:  // An `else`, a back edge or an exit, if the next block has another predecessor.
        if (std::ranges::count(destinations_, block_index + 1) == 0) break;
        op.opcode = record[4] % 8 == 7 ? chooseExitOpcode(record[5]) : "S_BRANCH";
        if (record[4] % 8 == 6)
          op.destination = std::max(block_index, block_distance + 1) - block_distance;
        if (op.opcode != "S_BRANCH") op.destination = 0;
        break;
      default:
        break;
    }
    if (!op.opcode.empty()) {
      program_.blocks.back().push_back(op);
      destinations_.push_back(op.destination);
    }
    program_.blocks.emplace_back();
  }

  MachineProgram program_;
  bool true16_;
  const Family& family_;
  GenerationPolicy policy_;
  uint8_t exit_selector_;
  std::vector<uint32_t> destinations_;
};

}  // namespace

MachineProgram generateMachineProgram(const Input& input, size_t max_records) {
  MachineProgramGenerator generator(input);
  for (size_t i = 0; i < input.getRecordCount(max_records); ++i)
    generator.addRecord(input.getRecord(i));
  return std::move(generator).finishProgram();
}

}  // namespace waitfuzz
