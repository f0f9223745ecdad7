// Compares the scoreboard with the reference simulator.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "oracles/scoreboard.h"

namespace waitfuzz {

struct OracleComparison {
  // False if the function exceeds the limits of the simulator.
  bool is_simulated = false;
  // The hazards that the scoreboard finds, excluding those of the sequence rules.
  std::vector<Hazard> hazards;
  // Describes the mismatch. Empty if the oracles agree.
  std::string_view mismatch;
  uint32_t instruction = 0;
};

// The oracles agree if they report hazards at the same instructions, and each hazard has a witness
// path.
OracleComparison compareOracles(const Function& function, Scoreboard& scoreboard);

}  // namespace waitfuzz
