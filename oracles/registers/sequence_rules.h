// The rules that forbid an instruction sequence regardless of pending operations: HAZ-GWS,
// HAZ-GDS-ALWAYS, HAZ-VCCZ, HAZ-VCCZ-PART, HAZ-SMEM-REPLAY, HAZ-ORDERED-COUNT, ASY-ARRIVE,
// MSB-SETREG and END-DEALLOC.
#pragma once

#include <vector>

#include "oracles/function.h"
#include "oracles/hazard.h"

namespace waitfuzz {

// Returns the hazards sorted by consumer.
std::vector<Hazard> checkSequences(const Function& function);

// Whether `hazard` is a single scalar load of several dwords that overwrites its own address. If
// the load is naturally aligned it lies in one page, which is why LLVM emits it.
inline bool isSingleScalarLoad(const Hazard& hazard) {
  return hazard.rule == Rule::HazSmemReplay && hazard.producer == hazard.consumer;
}

}  // namespace waitfuzz
