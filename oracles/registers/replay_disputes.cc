#include "oracles/registers/replay_disputes.h"

#include <algorithm>
#include <bitset>
#include <ranges>

#include "oracles/analysis/witness_path.h"

namespace waitfuzz {
namespace {

// X-GROUP. A branch drains xcnt, so `path` is the only path from the producer to the consumer.
bool hasVmemOverwrite(const Function& function, const Path& path) {
  std::bitset<unit::kCount> sources;
  for (const uint32_t index : std::span(path).first(path.size() - 1)) {
    const Instruction& instruction = function.instructions[index];
    if (!containsQueue(instruction.queues, Queue::VmemTranslations) &&
        !instruction.hasFlag(kFlatEncoded))
      continue;
    for (const RegisterRange written : function.getWrites(instruction)) {
      for (RegisterUnit unit = written.first; unit < written.first + written.count; ++unit) {
        if (sources[unit]) return true;
      }
    }
    for (const RegisterRange read : function.getReads(instruction)) {
      for (RegisterUnit unit = read.first; unit < read.first + read.count; ++unit)
        sources.set(unit);
    }
  }
  return false;
}

// Only the producer's block and the consumer's lie on every path.
bool hasTranslationWait(const Function& function, const Path& path) {
  unsigned age = 0;
  for (const uint32_t index : path | std::views::drop(1)) {
    const Instruction& instruction = function.instructions[index];
    const unsigned bound = instruction.wait[Counter::X];
    if (instruction.wait.waitsOn(Counter::X) &&
        ((bound <= age && function.getBlockIndex(index) == function.getBlockIndex(path.front())) ||
         (bound == 0 && function.getBlockIndex(index) == function.getBlockIndex(path.back()))))
      return true;
    if (containsQueue(instruction.queues, Queue::VmemTranslations)) ++age;
  }
  return false;
}

}  // namespace

void markReplayDisputes(const Function& function, std::vector<Hazard>& hazards) {
  if (!function.family->hasCounter(Counter::X)) return;
  for (Hazard& hazard : hazards) {
    if (!hazard.isFirm() || hazard.producer == kCaller) continue;
    const bool is_replayed = hazard.rule == Rule::XWar;
    if (is_replayed && function.modes.xnack_off) {
      hazard.dispute = Dispute::XnackOff;
    } else if ((is_replayed || hazard.rule == Rule::XpVmvsrc) &&
               containsQueue(function.instructions[hazard.producer].queues,
                             Queue::VmemTranslations)) {
      const Path path = findWitnessPath(function, hazard);
      if (path.empty()) continue;
      if (is_replayed && hasVmemOverwrite(function, path))
        hazard.dispute = Dispute::XcntReleasedByVmemOverwrite;
      if (!is_replayed && hasTranslationWait(function, path))
        hazard.dispute = Dispute::SourcesReleasedByXcnt;
    }
  }
}

}  // namespace waitfuzz
