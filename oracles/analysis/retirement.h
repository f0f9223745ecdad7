// When the events of a queue are known to have retired (ORD-GEN). Every analysis but the simulator
// uses these functions. The simulator is their reference, and keeps its own logic.
//
// The age of an event is the number of younger events in its queue. It has retired once a wait
// bounds its queue to no more events than its age.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "oracles/function.h"
#include "oracles/pending_access.h"

namespace waitfuzz {

// No wait distinguishes higher ages.
inline constexpr int kMaxAge = 64;

// The queues that get an event from the instruction at `index`, which may be kCaller.
QueueSet getEventQueues(const Function& function, uint32_t index);

// The queues that are empty once `instruction` has returned, if it is a call (ABI-CALL).
constexpr QueueSet getQueuesDrainedByCall(const Instruction& instruction) {
  if (instruction.kind != Kind::Call) return 0;
  return (makeQueueSet(Queue::None) - 1) &
         ~(kAsyncQueues | makeQueueSet(Queue::Stores, Queue::CalleeStores));
}

enum class QueueOrder : uint8_t {
  // The bound is on the youngest events, so one above 0 needs an ordered queue.
  Required,
  // The bound is on the number of pending events, whichever those are.
  Ignored,
};

// The most events of `queue` that can be pending when `instruction` issues, or Wait::kNone. The
// bound comes from the instruction's wait (CNT-WAIT), from a full counter that stalls it (CNT-SAT),
// or from the hardware draining the queue. `queue` is one of the family's queues.
inline unsigned getWaitBound(const Family& family, const Instruction& instruction, Queue queue,
                             QueueOrder order = QueueOrder::Required) {
  if (containsQueue(instruction.drains, queue)) return 0;
  const Counter counter = family.getCounter(queue);
  unsigned bound = instruction.wait[counter];
  if ((instruction.queues & family.getQueuesOnCounter(counter) & family.getStallingQueues()) != 0)
    bound = std::min(bound, family.getDepth(counter) - 1);
  return bound == 0 || order == QueueOrder::Ignored || isOrdered(queue) ? bound : Wait::kNone;
}

// A superset of the queues for which getWaitBound() is not Wait::kNone.
inline QueueSet findBoundedQueues(const Family& family, const Instruction& instruction) {
  QueueSet queues = instruction.drains;
  if (!instruction.wait.empty()) {
    for (const Counter counter : kCounters) {
      if (instruction.wait.waitsOn(counter)) queues |= family.getQueuesOnCounter(counter);
    }
  }
  forEachQueue(instruction.queues & family.getStallingQueues(),
               [&](Queue queue) { queues |= family.getQueuesOnCounter(family.getCounter(queue)); });
  return queues;
}

// The age of an event of `queue` after `instruction` has issued.
constexpr int advanceAge(const Instruction& instruction, Queue queue, int age) {
  return containsQueue(instruction.queues, queue) ? std::min(age + 1, kMaxAge) : age;
}

// The age of a pending access in each of its queues. It is -1 where the access completes with a
// later event of that queue, and there has been none.
using Ages = std::array<int8_t, 3>;

// `events` are those of the instruction that creates `access`.
Ages getAgesAtIssue(const PendingAccess& access, QueueSet events);

// Whether `access` has completed by the time that `instruction` issues.
bool isCompleteBefore(const Family& family, const Instruction& instruction,
                      const PendingAccess& access, Ages ages);

// The ages after `instruction`, or std::nullopt if it is a call that completes `access`.
std::optional<Ages> advanceAges(const Instruction& instruction, const PendingAccess& access,
                                Ages ages);

// Whether an access with ages `a` is pending for at least as long as an equal one with ages `b`.
inline bool subsumesAges(Ages a, Ages b) { return a[0] <= b[0] && a[1] <= b[1] && a[2] <= b[2]; }

}  // namespace waitfuzz
