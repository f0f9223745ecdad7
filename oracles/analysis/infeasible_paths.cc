#include "oracles/analysis/infeasible_paths.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "oracles/analysis/control_flow.h"
#include "oracles/analysis/witness_path.h"

namespace waitfuzz {
namespace {

// A set of abstract values: one bit for each small value, one for values incremented past the small
// range, one for all larger values, and one for negative values. For a register pair, the bits are
// the ComparisonOutcome values of their comparison.
using ValueSet = uint64_t;
constexpr int kSmallValueCount = 61;
constexpr ValueSet kIncremented = ValueSet{1} << kSmallValueCount;
constexpr ValueSet kLarge = kIncremented << 1;
constexpr ValueSet kNegative = kLarge << 1;
constexpr ValueSet kAnyValue = ~ValueSet{0};

ValueSet makeValueSet(int32_t constant) {
  if (constant < 0) return kNegative;
  return constant < kSmallValueCount ? ValueSet{1} << constant : kLarge;
}

ValueSet addConstant(ValueSet values, int32_t constant) {
  if (constant == 0) return values;
  if (constant <= -kSmallValueCount || constant >= kSmallValueCount) return kAnyValue;
  ValueSet sum = values & kIncremented;
  for (int value = 0; value < kSmallValueCount; ++value) {
    if ((values >> value & 1) != 0)
      sum |= value + constant < kSmallValueCount ? makeValueSet(value + constant) : kIncremented;
  }
  // Large and negative values may wrap around to each other, or reach the small range.
  if (values >= kLarge) sum |= kLarge | kNegative;
  if (constant < 0 && (values & (kIncremented | kLarge)) != 0)
    sum |= kIncremented - makeValueSet(kSmallValueCount + constant);
  if (constant > 0 && (values & kNegative) != 0) sum |= makeValueSet(constant) - 1;
  return sum;
}

// Returns the values for which `compare` may evaluate to `result`.
ValueSet getValuesForResult(const Instruction& compare, bool result) {
  const unsigned outcomes = result ? compare.outcomes : ~compare.outcomes;
  if (compare.hasFlag(kComparesPair)) return outcomes & (kLess | kEqual | kGreater);
  if (compare.immediate < 0 || compare.immediate >= kSmallValueCount) return kAnyValue;
  const ValueSet equal = makeValueSet(compare.immediate);
  const ValueSet less = (equal - 1) | ((compare.outcomes & kSigned) != 0 ? kNegative : 0);
  return ((outcomes & kLess) != 0 ? less : 0) | ((outcomes & kEqual) != 0 ? equal : 0) |
         ((outcomes & kGreater) != 0 ? ~(less | equal) : 0);
}

// What a branch tests: one register, or a register pair with the signedness of its comparison.
struct BranchOperands {
  RegisterUnit first = 0;
  RegisterUnit second = unit::kCount;
  bool is_signed = false;

  auto operator<=>(const BranchOperands&) const = default;
};

BranchOperands getBranchOperands(const Function& function, const Instruction& instruction) {
  const std::span<const RegisterRange> reads = function.getReads(instruction);
  if (!instruction.hasFlag(kComparesPair)) return {reads[0].first};
  return {reads[0].first, reads[1].first, (instruction.outcomes & kSigned) != 0};
}

bool modifiesOperands(const Function& function, const Instruction& instruction,
                      BranchOperands operands) {
  return instruction.kind == Kind::Call ||
         std::ranges::any_of(function.getWrites(instruction), [&](RegisterRange written) {
           return written.overlapsWith({operands.first, 1}) ||
                  written.overlapsWith({operands.second, 1}) ||
                  (written.indexed && !written.isVector());
         });
}

// Returns the comparison that controls the branch of `block`. Returns null if there is none, or if
// its operands change before the branch.
const Instruction* findBranchComparison(const Function& function, const Block& block) {
  if (block.successors.size() != 2 ||
      !function.instructions[block.end - 1].hasFlag(kBranchesIfScc | kBranchesUnlessScc))
    return nullptr;
  for (uint32_t i = block.end - 1; i-- > block.begin;) {
    const Instruction& scc_writer = function.instructions[i];
    if (!modifiesOperands(function, scc_writer, {unit::kScc})) continue;
    if (!scc_writer.hasFlag(kComparesConstant | kComparesPair)) return nullptr;
    const auto following = std::span(function.instructions).subspan(i, block.end - i);
    const auto clobbers_operands = [&](const Instruction& later) {
      return modifiesOperands(function, later, getBranchOperands(function, scc_writer));
    };
    return std::ranges::none_of(following, clobbers_operands) ? &scc_writer : nullptr;
  }
  return nullptr;
}

class BlockSplitter {
 public:
  // Also tracks the registers that `operands` is copied from.
  BlockSplitter(const Function& function, BranchOperands operands, size_t max_variants)
      : function_(function), max_variants_(max_variants), tracked_operands_{operands} {
    for (const Instruction& instruction : function.instructions) {
      if (instruction.hasFlag(kAddsConstant) &&
          BranchOperands{function.getWrites(instruction)[0].first} == operands &&
          tracked_operands_.size() < kMaxTrackedOperands &&
          findSlot(getBranchOperands(function, instruction)) == tracked_operands_.size()) {
        tracked_operands_.push_back(getBranchOperands(function, instruction));
      }
    }
    for (const Block& block : function.blocks) {
      std::vector<const Instruction*>& writers = writers_.emplace_back();
      for (uint32_t i = block.begin; i < block.end; ++i) {
        const Instruction& instruction = function.instructions[i];
        if (std::ranges::any_of(tracked_operands_, [&](BranchOperands tracked) {
              return modifiesOperands(function, instruction, tracked);
            }))
          writers.push_back(&instruction);
      }
      const Instruction* comparison = findBranchComparison(function, block);
      comparisons_.push_back(comparison != nullptr &&
                                     findSlot(getBranchOperands(function, *comparison)) <
                                         tracked_operands_.size()
                                 ? comparison
                                 : nullptr);
    }
    computeLiveness();
  }

  // Returns std::nullopt if no edge is removed, or if the copies exceed `max_size` instructions.
  std::optional<Function> splitBlocks(size_t max_size) {
    State unknown;
    unknown.fill(kAnyValue);
    variants_.resize(function_.blocks.size());
    getOrCreateCopy(0, unknown);
    bool has_removed_edge = false;
    for (size_t copy_index = 0; copy_index < copies_.size(); ++copy_index) {
      if (instruction_count_ > max_size) return std::nullopt;
      auto [block_index, state] = copies_[copy_index];
      for (const Instruction* writer : writers_[block_index]) applyWriter(state, *writer);
      const Block& block = function_.blocks[block_index];
      for (size_t edge = 0; edge < block.successors.size(); ++edge) {
        State edge_state = state;
        if (const Instruction* comparison = comparisons_[block_index]) {
          const bool taken = edge == 1;
          ValueSet& values = edge_state[findSlot(getBranchOperands(function_, *comparison))];
          values &= getValuesForResult(
              *comparison, taken == function_.instructions[block.end - 1].hasFlag(kBranchesIfScc));
          has_removed_edge |= values == 0;
          if (values == 0) continue;
        }
        const uint32_t to = getOrCreateCopy(block.successors[edge], edge_state);
        blocks_[copy_index].successors.push_back(to);
      }
    }
    if (!has_removed_edge) return std::nullopt;
    Function result = function_;
    result.blocks = std::move(blocks_);
    result.instructions.clear();
    for (const auto& [block_index, state] : copies_) {
      const Block& block = function_.blocks[block_index];
      result.instructions.insert(result.instructions.end(),
                                 function_.instructions.begin() + block.begin,
                                 function_.instructions.begin() + block.end);
    }
    return result;
  }

 private:
  static constexpr size_t kMaxTrackedOperands = 3;

  using State = std::array<ValueSet, kMaxTrackedOperands>;

  size_t findSlot(BranchOperands operands) const {
    return std::ranges::find(tracked_operands_, operands) - tracked_operands_.begin();
  }

  void applyWriter(State& state, const Instruction& writer) const {
    ValueSet result = writer.hasFlag(kMovesConstant) ? makeValueSet(writer.immediate) : kAnyValue;
    if (writer.hasFlag(kAddsConstant) &&
        findSlot(getBranchOperands(function_, writer)) < tracked_operands_.size()) {
      result = addConstant(state[findSlot(getBranchOperands(function_, writer))], writer.immediate);
    }
    for (size_t slot = 0; slot < tracked_operands_.size(); ++slot) {
      if (modifiesOperands(function_, writer, tracked_operands_[slot]))
        state[slot] = tracked_operands_[slot].second == unit::kCount ? result : kAnyValue;
    }
  }

  // Values that no later comparison depends on are discarded, so that the block copies merge again.
  void computeLiveness() {
    live_slots_.resize(function_.blocks.size());
    const Predecessors predecessors(function_);
    std::vector<uint32_t> worklist;
    for (uint32_t block_index = 0; block_index < comparisons_.size(); ++block_index) {
      if (comparisons_[block_index] != nullptr) worklist.push_back(block_index);
    }
    while (!worklist.empty()) {
      const uint32_t block_index = worklist.back();
      worklist.pop_back();
      unsigned live = comparisons_[block_index] != nullptr
                          ? 1U << findSlot(getBranchOperands(function_, *comparisons_[block_index]))
                          : 0;
      for (const uint32_t successor : function_.blocks[block_index].successors)
        live |= live_slots_[successor];
      for (size_t w = writers_[block_index].size(); w-- > 0;) {
        const Instruction& writer = *writers_[block_index][w];
        const unsigned live_after_writer = live;
        for (size_t slot = 0; slot < tracked_operands_.size(); ++slot) {
          if (modifiesOperands(function_, writer, tracked_operands_[slot])) live &= ~(1U << slot);
        }
        if (live != live_after_writer && writer.hasFlag(kAddsConstant))
          live |= 1U << findSlot(getBranchOperands(function_, writer));
      }
      if (std::exchange(live_slots_[block_index], live) == live) continue;
      for (const Predecessors::Edge& edge : predecessors.getEdges(block_index))
        worklist.push_back(edge.from);
    }
  }

  uint32_t getOrCreateCopy(uint32_t block_index, State state) {
    std::map<State, uint32_t>& variants = variants_[block_index];
    for (size_t slot = 0; slot < state.size(); ++slot) {
      if ((live_slots_[block_index] >> slot & 1) == 0) state[slot] = kAnyValue;
    }
    if (variants.size() >= max_variants_ && !variants.contains(state)) {
      // Widening: a loop counter would need a copy for each value, and branches only test it for 0.
      constexpr ValueSet kPositive = kLarge - 2;
      for (ValueSet& values : state) values |= (values & kPositive) != 0 ? kPositive : 0;
    }
    const auto [variant, is_new] = variants.try_emplace(state, copies_.size());
    if (is_new) {
      const uint32_t begin = instruction_count_;
      instruction_count_ += function_.blocks[block_index].end - function_.blocks[block_index].begin;
      copies_.emplace_back(block_index, state);
      blocks_.push_back({begin, instruction_count_});
    }
    return variant->second;
  }

  const Function& function_;
  size_t max_variants_;  // Copies of a block before its values are widened.
  std::vector<BranchOperands> tracked_operands_;
  // For each block.
  std::vector<std::vector<const Instruction*>> writers_;
  std::vector<const Instruction*> comparisons_;
  std::vector<unsigned> live_slots_;
  std::vector<std::map<State, uint32_t>> variants_;
  // For each copy.
  std::vector<std::pair<uint32_t, State>> copies_;
  std::vector<Block> blocks_;
  uint32_t instruction_count_ = 0;
};

// Returns the operands tested by the branches on the paths of a sample of `hazards`, the most
// frequent first.
std::vector<BranchOperands> findSplitCandidates(const Function& function,
                                                const std::vector<Hazard>& hazards) {
  constexpr size_t kMaxPaths = 32;
  std::map<BranchOperands, int> counts;
  for (size_t h = 0; h < hazards.size(); h += hazards.size() / kMaxPaths + 1) {
    for (const uint32_t index : findWitnessPath(function, hazards[h])) {
      if (!function.instructions[index].hasFlag(kBranchesIfScc | kBranchesUnlessScc)) continue;
      if (const Instruction* comparison =
              findBranchComparison(function, function.blocks[function.getBlockIndex(index)]))
        --counts[getBranchOperands(function, *comparison)];
    }
  }
  std::vector<BranchOperands> candidates;
  candidates.reserve(counts.size());
  for (const auto& [operands, count] : counts) candidates.push_back(operands);
  std::ranges::sort(candidates, {},
                    [&](BranchOperands operands) { return std::pair(counts[operands], operands); });
  return candidates;
}

using RegisterUnitSet = std::bitset<unit::kCount>;

// Returns the counters and bounds of unrolled loops: the register pairs that are compared at more
// than one exit.
RegisterUnitSet findLoopCounters(const Function& function) {
  std::map<BranchOperands, uint32_t> first_offsets;
  RegisterUnitSet loop_counters;
  for (const Block& block : function.blocks) {
    const Instruction* comparison = findBranchComparison(function, block);
    if (comparison == nullptr || !comparison->hasFlag(kComparesPair)) continue;
    const BranchOperands pair = getBranchOperands(function, *comparison);
    if (first_offsets.try_emplace(pair, comparison->offset).first->second != comparison->offset)
      loop_counters.set(pair.first).set(pair.second);
  }
  return loop_counters;
}

// Whether `path` branches on one of `loop_counters`, and later on a value computed from them.
bool branchesOnTripCount(const Function& function, const Path& path,
                         const RegisterUnitSet& loop_counters) {
  const auto reads_any = [&](const Instruction& instruction, const RegisterUnitSet& units) {
    return std::ranges::any_of(function.getReads(instruction), [&](RegisterRange read) {
      return read.count != 0 && units[read.first];
    });
  };
  RegisterUnitSet computed;
  bool is_scc_from_counter = false;
  bool has_branched_on_counter = false;
  for (const uint32_t index : std::span(path).first(path.size() - 1)) {
    const Instruction& instruction = function.instructions[index];
    if (instruction.hasFlag(kBranchesIfScc | kBranchesUnlessScc)) {
      if (has_branched_on_counter && computed[unit::kScc]) return true;
      has_branched_on_counter |= is_scc_from_counter;
    }
    const bool reads_counter = reads_any(instruction, loop_counters);
    const bool reads_computed = reads_any(instruction, computed);
    for (const RegisterRange written : function.getWrites(instruction)) {
      if (written.first == unit::kScc) is_scc_from_counter = reads_counter;
      for (RegisterUnit unit = written.first; unit < written.first + written.count; ++unit)
        computed[unit] =
            !loop_counters[unit] && (reads_computed || (reads_counter && unit != unit::kScc));
    }
  }
  return false;
}

}  // namespace

void markTripCountDisputes(const Function& function, std::vector<Hazard>& hazards) {
  const RegisterUnitSet loop_counters =
      hazards.empty() ? RegisterUnitSet() : findLoopCounters(function);
  if (loop_counters.none()) return;
  // Keeps the time linear in the function's size. Hazards beyond the limit stay undisputed.
  const size_t max_steps = 1000 * function.instructions.size();
  size_t step_count = 0;
  for (Hazard& hazard : hazards) {
    const bool is_local =
        hazard.producer < hazard.consumer &&
        function.getBlockIndex(hazard.producer) == function.getBlockIndex(hazard.consumer);
    if (is_local || !hazard.isFirm()) continue;
    const Path path = findWitnessPath(function, hazard);
    if (!path.empty() && branchesOnTripCount(function, path, loop_counters))
      hazard.dispute = Dispute::TripCount;
    step_count += path.size();
    if (step_count > max_steps) return;
  }
}

std::unique_ptr<Function> removeInfeasiblePaths(
    const Function& function, std::vector<Hazard>& hazards,
    const std::function<std::vector<Hazard>(const Function&)>& find_hazards) {
  constexpr size_t kMaxSplits = 12;
  const size_t max_size = 6 * function.instructions.size() + 20'000;
  std::set<BranchOperands> tried_operands;
  std::unique_ptr<Function> pruned;
  while (true) {
    const Function& current = pruned ? *pruned : function;
    std::optional<Function> split_function;
    for (const BranchOperands operand : findSplitCandidates(current, hazards)) {
      if (tried_operands.size() == kMaxSplits || !tried_operands.insert(operand).second) continue;
      split_function = BlockSplitter(current, operand, 16).splitBlocks(max_size);
      if (!split_function)
        split_function = BlockSplitter(current, operand, 1).splitBlocks(max_size);
      if (split_function) break;
    }
    if (!split_function) return pruned;
    pruned = std::make_unique<Function>(std::move(*split_function));
    hazards = find_hazards(*pruned);
  }
}

}  // namespace waitfuzz
