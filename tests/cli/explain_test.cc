#include "oracles/rules.h"
#include "tests/cli/shell.h"

namespace waitfuzz {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using Explain = ShellTest;

TEST_F(Explain, DescribesARuleInAnyLetterCase) {
  const ShellOutcome outcome = runScript("waitfuzz explain x-war");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, AllOf(testing::StartsWith("X-WAR: "), HasSubstr("level: hazard\n"),
                                 HasSubstr("families: gfx12.5\n"), HasSubstr("source: "),
                                 HasSubstr("dispute xnack-off: ")));
}

TEST_F(Explain, AcceptsTheTagOfAFinding) {
  EXPECT_THAT(runScript("waitfuzz explain '[HAZ-WAW, disputed: write-over-flat]'").out,
              AllOf(HasSubstr("HAZ-WAW: "), HasSubstr("\nwrite-over-flat: "),
                    HasSubstr("level: disputed")));
}

TEST_F(Explain, ListsEachRuleWithoutAnArgument) {
  const std::string list = runScript("waitfuzz explain").out;
  for (const Rule rule : kRules) EXPECT_THAT(list, HasSubstr(std::string(getId(rule)) + " "));
}

TEST_F(Explain, RejectsAnUnknownId) {
  expectError("waitfuzz explain HZA-RAW", "'HZA-RAW' is no rule id");
}

}  // namespace
}  // namespace waitfuzz
