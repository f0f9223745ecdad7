// Proves that two writes to one VGPR go to disjoint lanes (HAZ-LANES).
//
// The value of each scalar register is a bitwise expression over constants and unknown words. The
// analysis runs forward from the function's entry, which gives EXEC at each producer, and then
// forward from one producer for as long as it is pending, which gives EXEC at the consumer. Where
// paths disagree on a register, it becomes a new unknown. The lanes are disjoint if the AND of the
// two expressions is 0 for all values of the unknowns.
//
// A hazard is removed only if that is proved, so the limits on steps and unknowns lose no hazard.
#pragma once

#include <vector>

#include "oracles/function.h"
#include "oracles/hazard.h"

namespace waitfuzz {

void removeDisjointLaneHazards(const Function& function, std::vector<Hazard>& hazards);

}  // namespace waitfuzz
