#include "oracles/rule_coverage.h"

#include <gtest/gtest.h>

#include "oracles/scoreboard.h"
#include "src/generate/machine_program.h"
#include "tests/helpers.h"

namespace waitfuzz {
namespace {

TEST(RuleCoverage, ListsTheRuleOfEachHazardAsFuzzedAndApplicable) {
  std::mt19937 random = makeRandomGenerator(1);
  std::set<Rule> covered_rules;
  for (int i = 0; i < 2000; ++i) {
    const Function function =
        MachineKernel::buildKernel(generateMachineProgram(Input(generateRandomInput(random, 40))))
            ->liftFunction();
    for (const Hazard& hazard : Scoreboard().checkFunction(removeWaits(function)).hazards) {
      const Rule rule = hazard.rule;
      ASSERT_TRUE(isRuleApplicable(rule, *function.family))
          << getId(rule) << " " << function.family->getName();
      ASSERT_TRUE(getRuleInfo(rule).hasFlag(kFuzzed)) << getId(rule);
      covered_rules.insert(rule);
    }
  }
  EXPECT_GT(covered_rules.size(), 15);
}

}  // namespace
}  // namespace waitfuzz
