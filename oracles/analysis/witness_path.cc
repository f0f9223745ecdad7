#include "oracles/analysis/witness_path.h"

#include <utility>

#include "oracles/analysis/path_search.h"
#include "oracles/analysis/retirement.h"

namespace waitfuzz {

Path findWitnessPath(const Function& function, const Hazard& hazard) {
  if (!hazard.path.empty()) return hazard.path;
  const Family& family = *function.family;
  const Counter counter = family.getCounter(hazard.pending_access.getPrimaryQueue());
  // Only a path on which the access is young enough to need the hazard's wait is a witness.
  const bool accepts_any_age = !isOrdered(hazard.pending_access.getPrimaryQueue()) ||
                               hazard.needed[counter] + 1 == family.getLimit(counter);
  const auto transfer = [&](Ages& ages, uint32_t index) {
    const Instruction& instruction = function.instructions[index];
    if (isCompleteBefore(family, instruction, hazard.pending_access, ages))
      return SearchAction::Prune;
    if (index == hazard.consumer && (accepts_any_age || ages[0] <= int(hazard.needed[counter])))
      return SearchAction::Match;
    const std::optional<Ages> next_ages = advanceAges(instruction, hazard.pending_access, ages);
    ages = next_ages.value_or(ages);
    return next_ages ? SearchAction::Continue : SearchAction::Prune;
  };
  const bool is_from_caller = hazard.producer == kCaller;
  const ProgramPoint start =
      is_from_caller ? ProgramPoint() : getPointAfter(function, hazard.producer);
  std::optional<PathMatch> match =
      findPath(function, Forward(), {&start, 1},
               getAgesAtIssue(hazard.pending_access, getEventQueues(function, hazard.producer)),
               transfer, subsumesAges);
  if (!match) return {};
  if (!is_from_caller) match->path.insert(match->path.begin(), hazard.producer);
  return std::move(match->path);
}

}  // namespace waitfuzz
