// The reference implementation for the scoreboard: a simulator that executes every path, and
// retires events in every order that the hardware allows. It has no ages, no joins and no ORD-GEN.
// It keeps only the list of pending events, and a wait completes once its counter is at or below
// the bound (CNT-WAIT).
//
// An event retires only when a wait or a drain requires it, since retiring sooner causes no hazard.
// The cost is exponential, so this is for functions of a few dozen instructions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <expected>
#include <set>

#include "oracles/function.h"
#include "oracles/state_limit.h"

namespace waitfuzz {

// Returns the instructions that have a register hazard in some execution. Fails if the search needs
// more than `max_states` states.
std::expected<std::set<uint32_t>, StateLimitExceeded> simulateFunction(const Function& function,
                                                                       size_t max_states);

}  // namespace waitfuzz
