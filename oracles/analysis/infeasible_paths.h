// Prunes infeasible paths: those that no wave can execute.
//
// Hand-written kernels test one scalar register several times, and wait only as the combined
// outcomes require: "if there is one iteration, skip the prefetch", and later "if there is one
// iteration, skip the loop". To separate such paths, a block is duplicated for each abstract value
// of the register at its entry, and the edges that contradict the value are removed. Every feasible
// execution keeps its path, so no real hazard is lost.
//
// The analysis tracks comparisons with small constants through moves and additions, and repeated
// comparisons of two registers. A counter that starts small is assumed not to exceed 2^31. Both
// edges of any other branch are assumed to be feasible.
//
// An unrolled loop is often followed by one epilogue for each of its exits, selected by the
// remainder of the trip count. This analysis cannot match exits with epilogues, so a hazard on a
// path through both is disputed.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "oracles/function.h"
#include "oracles/hazard.h"

namespace waitfuzz {

// Returns a copy of `function` without the infeasible paths to `hazards`, and replaces `hazards`
// with the result of `find_hazards` on that copy. Returns null if no path can be removed. The
// copies of an instruction keep its line and offset.
std::unique_ptr<Function> removeInfeasiblePaths(
    const Function& function, std::vector<Hazard>& hazards,
    const std::function<std::vector<Hazard>(const Function&)>& find_hazards);

// Gives Dispute::TripCount to each firm hazard whose path branches twice on a loop's trip count.
void markTripCountDisputes(const Function& function, std::vector<Hazard>& hazards);

}  // namespace waitfuzz
