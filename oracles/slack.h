// Finds waits that are stronger than the hardware and the source need.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "oracles/function.h"
#include "oracles/memory/obligation.h"

namespace waitfuzz {

struct Slack {
  uint32_t instruction;
  Counter counter;
  // The weakest safe bound, or Wait::kNone if no wait on `counter` is needed.
  unsigned bound;
};

// Each bound is the weakest safe one with the other waits unchanged, and all results can be applied
// together. A wait is omitted if only unknown aliasing prevents an even weaker bound.
std::vector<Slack> findSlack(Function code, std::span<const Obligation> obligations,
                             const std::function<bool(const Instruction&)>& may_change);

}  // namespace waitfuzz
