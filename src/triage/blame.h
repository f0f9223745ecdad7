// Identifies the pass that introduces a finding's violation.
#pragma once

#include <string>

#include "src/fuzz_targets/fuzz_target.h"
#include "src/report/finding.h"

namespace waitfuzz {

// Returns the name of the blamed pass, or an empty string if the violation is in no pass's output.
// For the backend, the oracles run on the dump after each machine pass. The blamed pass is the
// first one after which every dump has the violation, but never one that runs before the pass that
// is responsible for preventing it.
std::string findBlamedPass(const Finding& finding, const FuzzTarget& target,
                           const Program& program);

}  // namespace waitfuzz
