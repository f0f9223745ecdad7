#include "oracles/analysis/mode_analysis.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "oracles/analysis/dataflow.h"

namespace waitfuzz {
namespace {

constexpr uint64_t kAllPairs = ~uint64_t{0};

uint64_t getSgprPairMask(RegisterRange registers) {
  uint64_t pairs = 0;
  const unsigned end = std::min<unsigned>(registers.first + registers.count, unit::kTtmp);
  for (unsigned unit = registers.first; unit < end; ++unit) pairs |= uint64_t{1} << unit / 2;
  return pairs;
}

struct State {
  uint8_t banks = 0;
  uint8_t unknown_banks = 0;  // The bits of `banks` on which paths differ.
  uint8_t indexed_roles = 0;
  int16_t index = -1;  // The offset that register indexing adds. Negative if unknown.
  bool expert = false;
  bool single_group = false;  // True only if single-group mode is set on all paths.
  uint64_t tracked_pairs = 0;

  bool operator==(const State&) const = default;

  // Returns whether the state changed.
  bool joinWith(const State& other) {
    const State previous = *this;
    unknown_banks |= other.unknown_banks | (banks ^ other.banks);
    indexed_roles |= other.indexed_roles;
    if (index != other.index) index = -1;
    expert |= other.expert;
    single_group &= other.single_group;
    tracked_pairs |= other.tracked_pairs;
    return *this != previous;
  }
};

class ModeAnalysis {
 public:
  explicit ModeAnalysis(Function& function)
      : function_(function),
        family_(*function.family),
        tracks_sgprs_(family_.hasAllFeatures(kSgprHazard) && function.modes.is_final_code) {}

  void annotateFunction() {
    for (const Instruction& instruction : function_.instructions) {
      function_.flags |= instruction.flags;
      function_.kind_mask |= uint64_t{1} << toIndex(instruction.kind);
    }
    checks_lds_direct_ = function_.hasKind(Kind::LdsDirect) && function_.modes.is_final_code;
    const bool depends_on_modes =
        tracks_sgprs_ ||
        (function_.flags & (kSetsBanks | kSetsExpert | kSetsIndexing | kSetsSingleGroup)) != 0;
    const std::vector<std::optional<State>> states =
        depends_on_modes ? solveModes()
                         : std::vector<std::optional<State>>(function_.blocks.size());
    for (size_t block_index = 0; block_index < states.size(); ++block_index) {
      State state = states[block_index].value_or(State());
      bool after_atomic = false;
      for (uint32_t i = function_.blocks[block_index].begin; i < function_.blocks[block_index].end;
           ++i) {
        Instruction& instruction = function_.instructions[i];
        const bool single_group = state.single_group;
        if (depends_on_modes) {
          applyModes(state, i);
          updateState(state, instruction);
        }
        if (after_atomic && instruction.hasFlag(kAtomic)) instruction.flags |= kContinuesAtomics;
        // An LDS access has no address to translate, so it does not end a run of atomics.
        if (isMemory(instruction.kind) && instruction.kind != Kind::Lds)
          after_atomic = instruction.hasFlag(kAtomic);
        instruction.queues = computeQueues(instruction) & family_.getQueues();
        instruction.drains = computeDrainedQueues(instruction, single_group) & family_.getQueues();
      }
    }
  }

 private:
  std::vector<std::optional<State>> solveModes() const {
    return solveForward(
        function_, State{.tracked_pairs = tracks_sgprs_ && function_.callable ? kAllPairs : 0},
        [&](State& state, uint32_t block_index) {
          const Block& block = function_.blocks[block_index];
          for (uint32_t i = block.begin; i < block.end; ++i)
            updateState(state, function_.instructions[i]);
        },
        [](State& into, const State& from) { return into.joinWith(from); });
  }

  void updateState(State& state, const Instruction& instruction) const {
    const int32_t value = instruction.immediate;
    if (instruction.hasFlag(kSetsBanks)) {
      state.banks = value;
      state.unknown_banks = value < 0 ? 0xff : 0;
    }
    if (instruction.hasFlag(kSetsExpert)) state.expert = value == 2;
    if (instruction.hasFlag(kSetsSingleGroup | kSetsMultiGroup))
      state.single_group = instruction.hasFlag(kSetsSingleGroup);
    if (instruction.hasFlag(kSetsIndexing)) {
      state.indexed_roles = value & 15;
      state.index = (value >> 8) - 1;
    } else if (state.index >= 0 && (instruction.kind == Kind::Call ||
                                    std::ranges::contains(function_.getWrites(instruction),
                                                          unit::kM0, &RegisterRange::first))) {
      state.index = -1;
    }
    if (!tracks_sgprs_) return;
    if (instruction.kind == Kind::Call) state.tracked_pairs = kAllPairs;
    if (!isValu(instruction.kind)) return;
    for (const RegisterRange read : function_.getReads(instruction))
      state.tracked_pairs |= getSgprPairMask(read);
  }

  void applyModes(const State& state, uint32_t index) {
    Instruction& instruction = function_.instructions[index];
    if (state.expert) instruction.flags |= kInExpertMode;
    if (instruction.hasFlag(kSetsExpert) && instruction.immediate < 0) {
      function_.markUnchecked(index, "the scheduling mode is set from a register");
    }
    const bool alu = isValu(instruction.kind) || instruction.kind == Kind::Salu;
    for (unsigned i = 0; i < instruction.write_count + instruction.read_count; ++i) {
      RegisterRange& operand = function_.registers[instruction.first_register + i];
      if (alu && i < instruction.write_count) {
        operand.is_tracked = (state.tracked_pairs & getSgprPairMask(operand)) != 0;
      }
      if (!operand.isVector() || operand.role == OperandRole::None) continue;
      const unsigned role = toIndex(operand.role);
      if (isValu(instruction.kind) && (state.indexed_roles >> role & 1) != 0) {
        operand.indexed = state.index < 0;
        operand.first = std::min<int>(operand.first + std::max<int>(state.index, 0),
                                      unit::kCount - operand.count);
      }
      if ((state.unknown_banks >> 2 * role & 3) != 0) {
        function_.markUnchecked(index, "the VGPR bank here depends on the path or on a register");
        operand.count = 0;
      }
      if (operand.first < unit::kVgpr + 256) operand.first += 256 * (state.banks >> 2 * role & 3);
    }
  }

  QueueSet computeQueues(const Instruction& instruction) const {
    const Kind kind = instruction.kind;
    QueueSet queues = family_.getQueuesForKind(kind);
    if (tracks_sgprs_) {
      for (const RegisterRange written : function_.getWrites(instruction)) {
        if (written.is_tracked) queues |= makeQueueSet(getSgprWriteQueue(kind, written));
      }
    }
    const bool expert = instruction.hasFlag(kInExpertMode);
    if (isValu(kind) && (expert || checks_lds_direct_)) {
      // HAZ-LDSDIR needs a separate queue only for transcendental operations.
      const bool has_separate_queue = expert || kind == Kind::ValuTranscendental;
      queues |= makeQueueSet(Queue::Valu)
                << (has_separate_queue ? toIndex(kind) - toIndex(Kind::Valu) : 0);
    }
    if (!isMemory(kind)) return queues;

    if (!function_.modes.memory_ordered &&
        family_.hasAllFeatures(kSampleOrderMode)) {  // ORD-SAMPLE10
      if (kind == Kind::Sample) queues = makeQueueSet(Queue::Samples);
      if (kind == Kind::Bvh) queues = makeQueueSet(Queue::Bvh);
    }
    const bool flat = instruction.hasFlag(kFlatEncoded);
    const bool vmem = (isVmem(kind) || flat) && kind != Kind::Tensor;  // X-TENSOR
    const bool needs_translation = !instruction.hasFlag(kCacheOp) && kind != Kind::VmemPrefetch;
    if (vmem && (kind == Kind::VmemStore || instruction.hasFlag(kAtomic))) {
      queues |= makeQueueSet(Queue::StoreData);
    }
    if (kind == Kind::Scalar && needs_translation)
      queues |= makeQueueSet(Queue::ScalarTranslations);
    // An access that stays in LDS has no address to translate.
    if (vmem && needs_translation && kind != Kind::Lds) {
      queues |= makeQueueSet((queues & kAsyncQueues) != 0 ? Queue::AsyncTranslations
                                                          : Queue::VmemTranslations);
    }
    if ((expert || checks_lds_direct_) && (vmem || kind == Kind::Lds || kind == Kind::Gds)) {
      const Queue source_queue = instruction.hasFlag(kFlatEncoded | kSegmentEncoded)
                                     ? Queue::FlatSources
                                     : Queue::VmemSources;
      queues |= makeQueueSet(vmem ? source_queue : Queue::LdsSources);
    }
    return queues;
  }

  QueueSet computeDrainedQueues(const Instruction& instruction, bool single_group) const {
    const Kind kind = instruction.kind;
    const bool vmem = isVmem(kind) || instruction.hasFlag(kFlatEncoded);
    QueueSet drains = instruction.hasFlag(kDrainsX) ? kTranslationQueues : 0;  // X-DRAIN
    if (vmem) drains |= makeQueueSet(Queue::ScalarTranslations);               // X-GROUP
    // In single-group mode, any instruction outside a replay group ends the group. An instruction
    // that requires xcnt to be 0 must still wait (X-DEF).
    if (single_group && !vmem && !isSmem(kind) && !instruction.hasFlag(kNeedsXZero))
      drains |= kTranslationQueues;
    if (isSmem(kind)) drains |= kTranslationQueues & ~makeQueueSet(Queue::ScalarTranslations);
    if (checks_lds_direct_ && !instruction.hasFlag(kInExpertMode)) {  // HAZ-LDSDIR
      if (isValu(kind) || isExport(kind)) drains |= kSourceQueues;
      if (vmem || kind == Kind::Lds || kind == Kind::Gds || isExport(kind)) drains |= kValuQueues;
    }
    if (!tracks_sgprs_) return drains;
    // HAZ-SGPR12: memory operations and SALU reads are interlocked with these writes.
    if (vmem || isSmem(kind)) drains |= kSgprQueues;
    if (kind != Kind::Salu && kind != Kind::Branch) return drains;
    for (const RegisterRange read : function_.getReads(instruction)) {
      if (read.first < unit::kTtmp) drains |= makeQueueSet(getSgprWriteQueue(Kind::Valu, read));
    }
    return drains;
  }

  Function& function_;
  const Family& family_;
  bool tracks_sgprs_;
  bool checks_lds_direct_ = false;
};

}  // namespace

Queue getSgprWriteQueue(Kind writer, RegisterRange written) {
  if (!isValu(writer)) return Queue::SaluToSgpr;
  return written.first >= unit::kVcc ? Queue::ValuToVcc : Queue::ValuToSgpr;
}

void annotateInstructions(Function& function) { ModeAnalysis(function).annotateFunction(); }

}  // namespace waitfuzz
