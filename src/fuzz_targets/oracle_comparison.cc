#include "src/fuzz_targets/oracle_comparison.h"

#include <set>

#include "oracles/analysis/witness_path.h"
#include "oracles/registers/simulator.h"

namespace waitfuzz {

OracleComparison compareOracles(const Function& function, Scoreboard& scoreboard) {
  constexpr size_t kMaxStates = 5000;
  const auto simulated = simulateFunction(function, kMaxStates);
  if (!simulated) return {};
  OracleComparison comparison{true, scoreboard.checkFunction(function).hazards};
  std::erase_if(comparison.hazards, [](const Hazard& hazard) { return !hazard.message.empty(); });
  const auto record_mismatch = [&](uint32_t instruction, std::string_view message) {
    comparison.instruction = instruction;
    comparison.mismatch = message;
  };
  std::set<uint32_t> missed = *simulated;
  for (const Hazard& hazard : comparison.hazards) {
    missed.erase(hazard.consumer);
    if (!simulated->contains(hazard.consumer))
      record_mismatch(hazard.consumer, "only the scoreboard finds a hazard here");
    if (findWitnessPath(function, hazard).empty())
      record_mismatch(hazard.consumer, "this hazard has no witness path");
  }
  if (!missed.empty()) record_mismatch(*missed.begin(), "only the simulator finds a hazard here");
  return comparison;
}

}  // namespace waitfuzz
