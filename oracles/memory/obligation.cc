#include "oracles/memory/obligation.h"

#include <algorithm>
#include <utility>

#include "oracles/analysis/dataflow.h"
#include "oracles/analysis/path_search.h"
#include "oracles/analysis/retirement.h"

namespace waitfuzz {
namespace {

// A callee may leave stores pending (ABI-RET).
QueueSet getPossibleEvents(const Instruction& instruction) {
  return instruction.queues | (instruction.kind == Kind::Call ? makeQueueSet(Queue::Stores) : 0);
}

// Both requirements are checked by a backward search from the program point.
class ViolationFinder {
 public:
  ViolationFinder(const Function& function, const Predecessors& predecessors, ProgramPoint point,
                  std::span<const QueueSet> undrained_queues)
      : function_(function),
        family_(*function.family),
        predecessors_(predecessors),
        point_(point),
        undrained_queues_(undrained_queues) {}

  std::optional<ObligationViolation> operator()(const CounterBound& requirement) const {
    for (const Counter counter : kCounters) {
      if (!requirement.wait.waitsOn(counter)) continue;
      std::optional<ObligationViolation> violation = findShortestViolation(
          counter, [&](Backward edges) { return findExcessEvent(requirement, counter, edges); });
      if (!violation) continue;
      violation->needed.tightenBound(counter, requirement.wait[counter]);
      return violation;
    }
    return std::nullopt;
  }

  // The result describes the first queue with a pending operation, and its wait covers all queues.
  std::optional<ObligationViolation> operator()(const RetiredOperations& requirement) const {
    std::optional<ObligationViolation> first_violation;
    forEachQueue(requirement.queues & family_.getQueues(), [&](Queue queue) {
      const Counter counter = family_.getCounter(queue);
      std::optional<ObligationViolation> violation =
          findShortestViolation(counter, [&](Backward edges) {
            return findPendingOperation(requirement, queue, Wait::kNone, edges);
          });
      if (!violation) return;
      unsigned bound = 0;
      while (isOrdered(queue) && bound + 1 < family_.getLimit(counter) &&
             !findPendingOperation(requirement, queue, bound + 1, {predecessors_}))
        ++bound;
      if (!first_violation) first_violation = std::move(violation);
      first_violation->needed.tightenBound(counter, bound);
    });
    return first_violation;
  }

 private:
  // Prefers a path with no back edge.
  template <typename Search>
  std::optional<ObligationViolation> findShortestViolation(Counter counter, Search search) const {
    std::optional<PathMatch> match = search(Backward{predecessors_});
    if (!match) return std::nullopt;
    std::optional<PathMatch> acyclic_match =
        search(Backward{predecessors_, /*follows_back_edges=*/false});
    PathMatch& shortest = acyclic_match ? *acyclic_match : *match;
    return ObligationViolation{.path = std::move(shortest.path),
                               .counter = counter,
                               .is_loop_carried = !acyclic_match,
                               .is_from_caller = shortest.instruction_index == kCaller};
  }

  // Looks for one more event than the bound allows. The state is the number of events still to be
  // found. At most N older events survive a wait for N, so that wait prunes a higher state.
  std::optional<PathMatch> findExcessEvent(const CounterBound& requirement, Counter counter,
                                           Backward edges) const {
    const QueueSet queues =
        family_.getQueuesOnCounter(counter) & requirement.queues & kCompletionQueues;
    if (queues == 0) return std::nullopt;
    const auto transfer = [&](unsigned& missing_count, uint32_t index) {
      if (index == kCaller) return SearchAction::Continue;
      const Instruction& instruction = function_.instructions[index];
      if ((instruction.queues & queues) != 0 &&
          !(requirement.skips_cache_ops && instruction.hasFlag(kCacheOp)) && --missing_count == 0)
        return SearchAction::Match;
      unsigned bound = 0;
      forEachQueue(queues & ~getQueuesDrainedByCall(instruction), [&](Queue queue) {
        bound = std::max(bound, getWaitBound(family_, instruction, queue, QueueOrder::Ignored));
      });
      return bound < missing_count ? SearchAction::Prune : SearchAction::Continue;
    };
    return findPath(function_, edges, {&point_, 1}, requirement.wait[counter] + 1, transfer,
                    std::less_equal());
  }

  // Looks for a selected operation that is pending in `queue`, as if the program point had a wait
  // for `bound`.
  std::optional<PathMatch> findPendingOperation(const RetiredOperations& requirement, Queue queue,
                                                unsigned bound, Backward edges) const {
    struct State {
      // How many of the queue's older events the waits so far leave pending, or Wait::kNone.
      unsigned pending_count;
      unsigned missing_sync_point_count;
    };
    const auto count_sync_points = [&](State& state, size_t slot) {
      unsigned& missing_count = state.missing_sync_point_count;
      if (missing_count != 0)
        missing_count -= std::min<unsigned>(missing_count, requirement.sync_point_counts[slot]);
    };
    const auto is_selected = [&](const State& state, uint32_t index) {
      return state.missing_sync_point_count == 0 && requirement.is_selected(index);
    };
    const auto transfer = [&](State& state, uint32_t index) {
      if (index == kCaller) {
        return function_.callable && queue == Queue::Stores && is_selected(state, index)
                   ? SearchAction::Match
                   : SearchAction::Continue;
      }
      if (!undrained_queues_.empty() && !containsQueue(undrained_queues_[index], queue))
        return SearchAction::Prune;
      const Instruction& instruction = function_.instructions[index];
      count_sync_points(state, size_t{2} * index + 1);
      if (containsQueue(getPossibleEvents(instruction), queue) && is_selected(state, index))
        return SearchAction::Match;
      if (containsQueue(getQueuesDrainedByCall(instruction), queue)) return SearchAction::Prune;
      if (containsQueue(instruction.queues, queue) && isOrdered(queue) &&
          state.pending_count != Wait::kNone)
        --state.pending_count;
      state.pending_count =
          std::min(state.pending_count, getWaitBound(family_, instruction, queue));
      count_sync_points(state, size_t{2} * index);
      return state.pending_count == 0 ? SearchAction::Prune : SearchAction::Continue;
    };
    State initial_state{bound, requirement.min_sync_point_count};
    if (point_.position < function_.blocks[point_.block].end)
      count_sync_points(initial_state, size_t{2} * point_.position);
    return findPath(function_, edges, {&point_, 1}, initial_state, transfer, [](State a, State b) {
      return a.missing_sync_point_count <= b.missing_sync_point_count &&
             a.pending_count >= b.pending_count;
    });
  }

  const Function& function_;
  const Family& family_;
  const Predecessors& predecessors_;
  ProgramPoint point_;
  std::span<const QueueSet> undrained_queues_;
};

}  // namespace

Obligation makeWaitObligation(ProgramPoint point, const Wait& wait, bool is_soft,
                              bool skips_cache_ops) {
  constexpr QueueSet kMemoryAccesses =
      kCompletionQueues &
      ~makeQueueSet(Queue::BarrierResults, Queue::Messages, Queue::MessageReplies);
  return {.origin = {.rule = Rule::CntWait,
                     .kind = is_soft ? "fence" : "explicit",
                     .message = "more operations are pending than a wait in the source allows"},
          .point = point,
          .requirement =
              CounterBound{wait, is_soft ? kMemoryAccesses : kCompletionQueues, skips_cache_ops}};
}

std::vector<QueueSet> computeUndrainedQueues(const Function& function) {
  const Family& family = *function.family;
  std::vector<QueueSet> undrained_queues(function.instructions.size());
  const auto transfer = [&](QueueSet& queues, uint32_t block_index) {
    const Block& block = function.blocks[block_index];
    for (uint32_t i = block.begin; i < block.end; ++i) {
      const Instruction& instruction = function.instructions[i];
      forEachQueue(queues & findBoundedQueues(family, instruction), [&](Queue queue) {
        if (getWaitBound(family, instruction, queue) == 0) queues &= ~makeQueueSet(queue);
      });
      queues = (queues & ~getQueuesDrainedByCall(instruction)) | getPossibleEvents(instruction);
      undrained_queues[i] = queues;
    }
  };
  solveForward(function, function.callable ? makeQueueSet(Queue::Stores) : 0, transfer,
               joinByUnion<QueueSet>);
  return undrained_queues;
}

std::optional<ObligationViolation> findViolation(const Function& function,
                                                 const Predecessors& predecessors,
                                                 const Obligation& obligation,
                                                 std::span<const QueueSet> undrained_queues) {
  return std::visit(ViolationFinder(function, predecessors, obligation.point, undrained_queues),
                    obligation.requirement);
}

}  // namespace waitfuzz
