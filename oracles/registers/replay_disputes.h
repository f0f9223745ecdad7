// Marks as disputed the gfx1250 hazards that one source considers safe because of an instruction on
// their path.
#pragma once

#include <vector>

#include "oracles/function.h"
#include "oracles/hazard.h"

namespace waitfuzz {

void markReplayDisputes(const Function& function, std::vector<Hazard>& hazards);

}  // namespace waitfuzz
