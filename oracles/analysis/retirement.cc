#include "oracles/analysis/retirement.h"

namespace waitfuzz {

QueueSet getEventQueues(const Function& function, uint32_t index) {
  if (index != kCaller) return function.instructions[index].queues;
  QueueSet queues = 0;
  for (const Kind kind : {Kind::VmemLoad, Kind::Sample, Kind::Bvh, Kind::Lds, Kind::LdsDirect,
                          Kind::Scalar, Kind::Call}) {
    queues |= function.family->getQueuesForKind(kind);
  }
  return function.callable ? queues : 0;
}

Ages getAgesAtIssue(const PendingAccess& access, QueueSet events) {
  Ages ages{};
  for (size_t i = 0; i < ages.size(); ++i)
    ages[i] = containsQueue(events, access.queues[i]) ? 0 : -1;
  return ages;
}

bool isCompleteBefore(const Family& family, const Instruction& instruction,
                      const PendingAccess& access, Ages ages) {
  for (size_t i = 0; i < ages.size(); ++i) {
    const Queue queue = access.queues[i];
    if (queue != Queue::None && ages[i] >= int(getWaitBound(family, instruction, queue)))
      return true;
  }
  return access.isCompletedBy(instruction);
}

std::optional<Ages> advanceAges(const Instruction& instruction, const PendingAccess& access,
                                Ages ages) {
  if (containsQueue(getQueuesDrainedByCall(instruction), access.getPrimaryQueue()))
    return std::nullopt;
  for (size_t i = 0; i < ages.size(); ++i)
    ages[i] = advanceAge(instruction, access.queues[i], ages[i]);
  return ages;
}

}  // namespace waitfuzz
