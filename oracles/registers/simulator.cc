#include "oracles/registers/simulator.h"

#include <algorithm>
#include <compare>
#include <tuple>
#include <utility>
#include <vector>

#include "oracles/analysis/retirement.h"
#include "oracles/registers/dependencies.h"

namespace waitfuzz {
namespace {

// One dynamic instance of an instruction.
struct Operation {
  uint32_t instruction;
  QueueSet events;               // The events that are still pending.
  bool is_completed_by_barrier;  // A barrier wait has completed its pending accesses (HAZ-SCC).
  std::set<std::tuple<RegisterUnit, Queue, PendingKind>>
      superseded;  // Results that a later operation has replaced.

  auto operator<=>(const Operation&) const = default;
};

struct State {
  uint32_t block;
  uint32_t next_instruction;
  std::vector<Operation> pending_operations;  // Oldest first.

  auto operator<=>(const State&) const = default;
};

class Simulator {
 public:
  explicit Simulator(const Function& function) : function_(function), family_(*function.family) {}

  std::expected<std::set<uint32_t>, StateLimitExceeded> exploreStates(size_t max_states) {
    if (function_.blocks.empty()) return consumers_;
    enqueueState({0, 0, {{kCaller, getEventQueues(function_, kCaller), false, {}}}});
    while (!worklist_.empty()) {
      if (visited_.size() > max_states) return std::unexpected(StateLimitExceeded());
      const State& state = *worklist_.back();
      worklist_.pop_back();
      executeInstruction(state);
    }
    return consumers_;
  }

 private:
  void enqueueState(State state) {
    std::erase_if(state.pending_operations, [](const Operation& op) { return op.events == 0; });
    if (const auto [entry, is_new] = visited_.insert(std::move(state)); is_new)
      worklist_.push_back(&*entry);
  }

  static void retireEvent(State& state, size_t index, Queue queue) {
    state.pending_operations[index].events &= ~makeQueueSet(queue);
    for (size_t i = 0; i <= index; ++i) {
      forEachQueue(state.pending_operations[i].events, [&](Queue other) {
        if (containsQueue(getImplyingQueues(other), queue))
          state.pending_operations[i].events &= ~makeQueueSet(other);
      });
    }
  }

  static void drainQueues(State& state, QueueSet queues) {
    for (size_t i = 0; i < state.pending_operations.size(); ++i) {
      forEachQueue(state.pending_operations[i].events & queues,
                   [&](Queue queue) { retireEvent(state, i, queue); });
    }
  }

  // If `counter` is above `bound`, enqueues one state for each event that can retire next, and
  // returns true.
  bool stallOnCounter(const State& state, Counter counter, unsigned bound) {
    const QueueSet queues = family_.getQueuesOnCounter(counter);
    unsigned pending_count = 0;
    for (const Operation& op : state.pending_operations)
      pending_count += std::popcount(op.events & queues);
    if (pending_count <= bound) return false;
    QueueSet blocked = 0;
    for (size_t i = 0; i < state.pending_operations.size(); ++i) {
      forEachQueue(state.pending_operations[i].events & queues & ~blocked, [&](Queue queue) {
        if (isOrdered(queue)) blocked |= makeQueueSet(queue);
        State next_state = state;
        retireEvent(next_state, i, queue);
        enqueueState(std::move(next_state));
      });
    }
    return true;
  }

  void executeInstruction(State state) {
    const Block& block = function_.blocks[state.block];
    if (state.next_instruction == block.end) {
      for (const uint32_t successor : block.successors)
        enqueueState({successor, function_.blocks[successor].begin, state.pending_operations});
      return;
    }
    const Instruction& instruction = function_.instructions[state.next_instruction];
    drainQueues(state, instruction.drains);
    for (const Counter counter : kCounters) {
      if (instruction.wait[counter] == 0) drainQueues(state, family_.getQueuesOnCounter(counter));
    }
    for (const Counter counter : kCounters) {
      const bool stalls_when_full = (instruction.queues & family_.getStallingQueues() &
                                     family_.getQueuesOnCounter(counter)) != 0;
      if (stalls_when_full && stallOnCounter(state, counter, family_.getDepth(counter) - 1)) return;
      if (instruction.wait.waitsOn(counter) &&
          stallOnCounter(state, counter, instruction.wait[counter]))
        return;
    }
    findAccesses(function_, instruction, accesses_);
    for (Operation& op : state.pending_operations) checkConflicts(op, state.next_instruction);
    drainQueues(state, getQueuesDrainedByCall(instruction));
    // The shortest path to a hazard executes no instruction three times.
    if (std::ranges::count(state.pending_operations, state.next_instruction,
                           &Operation::instruction) == 2)
      return;
    state.pending_operations.push_back({state.next_instruction++, instruction.queues, false, {}});
    enqueueState(std::move(state));
  }

  void checkConflicts(Operation& op, uint32_t index) {
    const Instruction& instruction = function_.instructions[index];
    const QueueSet retired = getEventQueues(function_, op.instruction) & ~op.events;
    findPendingAccesses(function_, op.instruction, pending_ranges_);
    for (const auto& [first, count, pending_access] : pending_ranges_) {
      op.is_completed_by_barrier |= pending_access.isCompletedBy(instruction);
      if (op.is_completed_by_barrier || std::ranges::any_of(pending_access.queues, [&](Queue q) {
            return containsQueue(retired, q);
          })) {
        continue;
      }
      for (const Access& access : accesses_) {
        const int end = std::min(first + count, access.first + access.count);
        for (int unit = std::max(first, access.first); unit < end; ++unit) {
          const std::tuple<RegisterUnit, Queue, PendingKind> key(
              unit, pending_access.getPrimaryQueue(), pending_access.pending_kind);
          if (supersedesPendingAccess(instruction, access, pending_access))
            op.superseded.insert(key);
          if (!op.superseded.contains(key) &&
              findConflict(function_, pending_access, instruction, access))
            consumers_.insert(index);
        }
      }
    }
  }

  const Function& function_;
  const Family& family_;
  std::set<State> visited_;
  std::vector<const State*> worklist_;
  std::set<uint32_t> consumers_;
  std::vector<PendingRange> pending_ranges_;
  std::vector<Access> accesses_;
};

}  // namespace

std::expected<std::set<uint32_t>, StateLimitExceeded> simulateFunction(const Function& function,
                                                                       size_t max_states) {
  return Simulator(function).exploreStates(max_states);
}

}  // namespace waitfuzz
