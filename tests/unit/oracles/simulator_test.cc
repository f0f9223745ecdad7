#include <map>

#include <gmock/gmock.h>

#include "oracles/encoding.h"
#include "src/fuzz_targets/oracle_comparison.h"
#include "src/generate/machine_program.h"
#include "tests/helpers.h"

namespace waitfuzz {
namespace {

TEST(Simulator, AgreesWithTheScoreboardOnRandomWaits) {
  std::mt19937 random = makeRandomGenerator(1);
  Scoreboard scoreboard;
  int hazardous_count = 0;
  int clean_count = 0;
  for (int i = 0; i < 20'000; ++i) {
    const auto kernel =
        MachineKernel::buildKernel(generateMachineProgram(Input(generateRandomInput(random, 14))));
    const OracleComparison comparison = compareOracles(kernel->liftFunction(), scoreboard);
    ASSERT_EQ(comparison.mismatch, "") << comparison.instruction << "\n" << kernel->printMir();
    if (comparison.is_simulated) ++(comparison.hazards.empty() ? clean_count : hazardous_count);
  }
  EXPECT_GT(hazardous_count, 5000);
  EXPECT_GT(clean_count, 2000);
}

// For each counter in `wait`, returns a copy without its bound, and one with the bound plus 1.
std::vector<Wait> generateWeakerMutants(const Family& family, const Wait& wait) {
  std::vector<Wait> mutants;
  for (const Counter counter : kCounters) {
    if (!wait.waitsOn(counter)) continue;
    for (const unsigned bound : {Wait::kNone, wait[counter] + 1}) {
      Wait mutant;
      for (const Counter other : kCounters)
        mutant.tightenBound(other, other == counter ? bound : wait[other]);
      if (mutants.empty() || mutants.back() != clampWait(family, mutant))
        mutants.push_back(clampWait(family, mutant));
    }
  }
  return mutants;
}

// The oracles agree on each mutant, so the scoreboard reports each wait that fails in simulation.
TEST(Simulator, AgreesWithTheScoreboardOnWeakenedWaits) {
  constexpr int kMutantsPerFamily = 10'000;
  std::mt19937 random = makeRandomGenerator(2);
  Scoreboard scoreboard;
  for (const Family& family : getFamilies()) {
    const std::span<const Target> family_targets = getFamilyTargets(family);
    int detected_count = 0;
    for (int i = 0; detected_count < kMutantsPerFamily; ++i) {
      ASSERT_LT(i, 10 * kMutantsPerFamily) << family.getName();
      const auto kernel = MachineKernel::buildKernel(generateMachineProgram(Input(replaceTarget(
          generateRandomInput(random, 16), family_targets[i % family_targets.size()]))));
      kernel->insertWaits();
      Function function = kernel->liftFunction();
      if (const OracleComparison baseline = compareOracles(function, scoreboard);
          !baseline.is_simulated || !baseline.hazards.empty())
        continue;
      for (Instruction& instruction : function.instructions) {
        const Wait original = instruction.wait;
        for (const Wait& mutant : generateWeakerMutants(family, original)) {
          instruction.wait = mutant;
          const OracleComparison comparison = compareOracles(function, scoreboard);
          ASSERT_EQ(comparison.mismatch, "") << toString(mutant) << "\n" << kernel->printMir();
          detected_count += comparison.hazards.empty() ? 0 : 1;
        }
        instruction.wait = original;
      }
    }
  }
}

}  // namespace
}  // namespace waitfuzz
