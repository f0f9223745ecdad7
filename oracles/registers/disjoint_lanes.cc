#include "oracles/registers/disjoint_lanes.h"

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>
#include <set>

#include "oracles/analysis/retirement.h"

namespace waitfuzz {
namespace {

// Hash-consed bitwise expressions on 32-bit words, identified by their indices.
class ExpressionPool {
 public:
  // Equal arguments give the same unknown.
  uint32_t getUnknown(uint32_t epoch, uint32_t origin, RegisterUnit unit) {
    return internNode({kUnknown, epoch, origin, unit});
  }
  uint32_t getConstant(uint32_t value) { return internNode({kConstant, value}); }
  uint32_t getBinaryOperation(uint8_t truth_table, uint32_t first, uint32_t second) {
    return truth_table == MaskOperation::kFirst ? first : internNode({truth_table, first, second});
  }

  bool areDisjoint(uint32_t first, uint32_t second) {
    constexpr size_t kMaxNodes = 256;
    constexpr unsigned kMaxUnknowns = 12;
    // Operands have lower indices than their users, so the map is in evaluation order.
    std::map<uint32_t, uint32_t> values;
    unsigned unknown_count = 0;
    for (std::vector<uint32_t> worklist = {first, second}; !worklist.empty();) {
      const uint32_t index = worklist.back();
      worklist.pop_back();
      if (!values.emplace(index, 0).second) continue;
      const auto [operation, a, b, unit] = nodes_[index];
      if (operation == kUnknown) ++unknown_count;
      if (operation < kUnknown) worklist.insert(worklist.end(), {a, b});
      if (values.size() > kMaxNodes || unknown_count > kMaxUnknowns) return false;
    }
    for (uint32_t assignment = 0; assignment < 1U << unknown_count; ++assignment) {
      unsigned bit = 0;
      for (auto& [index, value] : values) {
        const auto [operation, a, b, unit] = nodes_[index];
        if (operation == kUnknown) value = (assignment >> bit++ & 1) != 0 ? ~0U : 0;
        if (operation == kConstant) value = a;
        if (operation < kUnknown) value = applyTruthTable(operation, values[a], values[b]);
      }
      if ((values[first] & values[second]) != 0) return false;
    }
    return true;
  }

 private:
  // A truth table, kUnknown or kConstant, followed by its arguments.
  using Node = std::array<uint32_t, 4>;
  static constexpr uint32_t kUnknown = 16;
  static constexpr uint32_t kConstant = 17;

  static uint32_t applyTruthTable(uint32_t table, uint32_t a, uint32_t b) {
    const auto select_row = [&](unsigned row, uint32_t bits) {
      return (table >> row & 1) != 0 ? bits : 0;
    };
    return select_row(0, ~a & ~b) | select_row(1, ~a & b) | select_row(2, a & ~b) |
           select_row(3, a & b);
  }

  uint32_t internNode(const Node& node) {
    const auto [entry, is_new] = indices_.try_emplace(node, nodes_.size());
    if (is_new) nodes_.push_back(node);
    return entry->second;
  }

  std::vector<Node> nodes_;
  std::map<Node, uint32_t> indices_;
};

class LaneAnalysis {
 public:
  explicit LaneAnalysis(const Function& function)
      : function_(function), remaining_steps_(100 * function.instructions.size() + 100'000) {
    State entry;
    for (size_t unit = 0; unit < entry.values.size(); ++unit)
      entry.values[unit] = pool_.getUnknown(0, kCaller, unit);
    entry_states_[0] = entry;
    propagateStates(0, 0, entry, entry_states_, [](uint32_t, State&) { return true; });
  }

  // The scoreboard keeps only the newest of equal pending accesses, so each possible producer is
  // checked.
  bool hasDisjointLanes(const Hazard& hazard) {
    if (!isDisjointFrom(hazard.producer, hazard)) return false;
    const std::span<const RegisterRange> results =
        function_.getWrites(function_.instructions[hazard.consumer]);
    const auto is_overwritten = [&](RegisterRange written) {
      return std::ranges::any_of(results,
                                 [&](RegisterRange other) { return written.overlapsWith(other); });
    };
    for (uint32_t i = 0; i < function_.instructions.size(); ++i) {
      const Instruction& other = function_.instructions[i];
      if (i != hazard.producer && other.kind == hazard.pending_access.producer_kind &&
          std::ranges::any_of(function_.getWrites(other), is_overwritten) &&
          !isDisjointFrom(i, hazard))
        return false;
    }
    return true;
  }

 private:
  struct State {
    std::array<uint32_t, unit::kExec + 2> values{};
    // The ages of the tracked pending access.
    Ages ages{};
  };
  using States = std::map<uint32_t, State>;  // Keyed by block index.

  bool isDisjointFrom(uint32_t producer, const Hazard& hazard) {
    const uint32_t block = function_.getBlockIndex(producer);
    const auto entry = entry_states_.find(block);
    if (entry == entry_states_.end() || !consumeSteps(producer - function_.blocks[block].begin + 1))
      return false;
    State start = entry->second;
    epoch_ = 0;
    for (uint32_t i = function_.blocks[block].begin; i <= producer; ++i)
      executeInstruction(i, start);
    start.ages = getAgesAtIssue(hazard.pending_access, function_.instructions[producer].queues);
    // A loop may run an instruction again, and its result is then another unknown.
    epoch_ = 1;
    bool is_disjoint = true;
    States states;
    propagateStates(block, producer + 1, start, states, [&](uint32_t index, State& state) {
      const Instruction& instruction = function_.instructions[index];
      if (!is_disjoint ||
          isCompleteBefore(*function_.family, instruction, hazard.pending_access, state.ages))
        return false;
      for (RegisterUnit half = 0;
           index == hazard.consumer && half < (function_.modes.wave32 ? 1 : 2); ++half) {
        is_disjoint &=
            pool_.areDisjoint(start.values[unit::kExec + half], state.values[unit::kExec + half]);
      }
      const std::optional<Ages> next_ages =
          advanceAges(instruction, hazard.pending_access, state.ages);
      state.ages = next_ages.value_or(state.ages);
      return next_ages.has_value();
    });
    return is_disjoint && remaining_steps_ != 0;
  }

  bool consumeSteps(size_t count) {
    remaining_steps_ -= std::min(remaining_steps_, count);
    return remaining_steps_ != 0;
  }

  // `visit` runs before each instruction, and ends the path by returning false.
  template <typename Visit>
  void propagateStates(uint32_t block_index, uint32_t begin, State state, States& states,
                       Visit visit) {
    std::set<uint32_t> worklist;
    while (true) {
      const Block& block = function_.blocks[block_index];
      uint32_t i = begin;
      for (; i < block.end && visit(i, state); ++i) executeInstruction(i, state);
      if (!consumeSteps(i - begin + 1)) return;
      for (const uint32_t successor : block.successors) {
        if (i != block.end) break;
        const auto [entry, is_new] = states.try_emplace(successor, state);
        if (is_new || joinStates(successor, entry->second, state)) worklist.insert(successor);
      }
      if (worklist.empty()) return;
      block_index = worklist.extract(worklist.begin()).value();
      begin = function_.blocks[block_index].begin;
      state = states[block_index];
    }
  }

  bool joinStates(uint32_t block_index, State& into, const State& from) {
    const State before = into;
    for (size_t unit = 0; unit < into.values.size(); ++unit) {
      if (into.values[unit] != from.values[unit])
        into.values[unit] =
            pool_.getUnknown(epoch_, function_.instructions.size() + block_index, unit);
    }
    for (size_t q = 0; q < into.ages.size(); ++q)
      into.ages[q] = std::min(into.ages[q], from.ages[q]);
    return into.values != before.values || into.ages != before.ages;
  }

  void executeInstruction(uint32_t index, State& state) {
    const Instruction& instruction = function_.instructions[index];
    const MaskOperation& operation = instruction.mask_operation;
    auto& values = state.values;
    const auto get_source = [&](uint8_t source, RegisterUnit half) {
      if (source == MaskOperation::kUnknown) return pool_.getUnknown(epoch_, index, half);
      if (source != MaskOperation::kImmediate) return values[source + half];
      return pool_.getConstant(half == 0 ? instruction.immediate : instruction.immediate >> 31);
    };
    const std::array old_exec = {values[unit::kExec], values[unit::kExec + 1]};
    std::array<uint32_t, 2> result{};
    for (RegisterUnit half = 0; half < operation.word_count; ++half) {
      result[half] =
          pool_.getBinaryOperation(operation.truth_table, get_source(operation.first, half),
                                   get_source(operation.second, half));
    }
    const auto clobber_units = [&](RegisterUnit first, unsigned end) {
      for (RegisterUnit unit = first; unit < std::min<unsigned>(end, values.size()); ++unit)
        values[unit] = pool_.getUnknown(epoch_, index, unit);
    };
    if (instruction.kind == Kind::Call) clobber_units(0, unit::kExec);
    for (const auto [position, written] :
         std::views::zip(std::views::iota(0), function_.getWrites(instruction))) {
      if (written.count != operation.word_count || written.first + written.count > values.size()) {
        clobber_units(written.first, written.indexed ? unit::kVcc : written.first + written.count);
        continue;
      }
      const bool is_saved_exec = operation.saves_exec && position == 0;
      std::copy_n((is_saved_exec ? old_exec : result).begin(), written.count,
                  values.begin() + written.first);
    }
  }

  const Function& function_;
  ExpressionPool pool_;
  States entry_states_;
  uint32_t epoch_ = 0;
  size_t remaining_steps_;
};

bool writesActiveLanesOnly(const Function& function, const Hazard& hazard) {
  if (hazard.rule != Rule::HazWaw || hazard.unit < unit::kVgpr || hazard.is_indexed) return false;
  const Instruction& consumer = function.instructions[hazard.consumer];
  if (!function.family->hasAllFeatures(kPerLaneWriteBack))
    return isVmem(hazard.pending_access.producer_kind) && isVmem(consumer.kind);
  // Matrix operations ignore EXEC, and so does one that does not read it, such as v_writelane.
  return consumer.kind != Kind::ValuMatrix &&
         std::ranges::contains(function.getReads(consumer), unit::kExec, &RegisterRange::first);
}

}  // namespace

void removeDisjointLaneHazards(const Function& function, std::vector<Hazard>& hazards) {
  std::optional<LaneAnalysis> analysis;
  std::erase_if(hazards, [&](const Hazard& hazard) {
    if (!writesActiveLanesOnly(function, hazard)) return false;
    if (!analysis) analysis.emplace(function);
    return analysis->hasDisjointLanes(hazard);
  });
}

}  // namespace waitfuzz
