// Finds an execution that demonstrates a hazard.
#pragma once

#include "oracles/function.h"
#include "oracles/hazard.h"

namespace waitfuzz {

// A path from the hazard's producer to its consumer, both included, on which the producer's access
// stays pending. If the producer is kCaller, the path starts at the function's first instruction.
Path findWitnessPath(const Function& function, const Hazard& hazard);

}  // namespace waitfuzz
