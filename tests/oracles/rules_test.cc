#include "oracles/rules.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <set>
#include <sstream>

#include <gmock/gmock.h>

#include "oracles/rule_coverage.h"
#include "tests/oracles/source_files.h"

namespace waitfuzz {
namespace {

TEST(RuleTable, HasTheSameRowsAsTheManual) {
  std::set<std::string> expected_rows;
  for (const Rule rule : kRules) {
    const RuleInfo& info = getRuleInfo(rule);
    const std::string sources = info.listSources() | std::views::transform(&RuleSourceInfo::name) |
                                std::views::join_with(std::string_view(", ")) |
                                std::ranges::to<std::string>();
    expected_rows.insert(std::format("| {} | {} | {} | {} |", info.id, getName(info.level),
                                     info.description, sources));
  }
  for (const DisputeInfo& info : getDisputes())
    expected_rows.insert(
        std::format("| `{}` | {} | {} |", info.name, info.rule_ids, info.question));
  for (const RuleSourceInfo& info : getRuleSources())
    expected_rows.insert(std::format("| {} | {} |", info.name, info.description));

  std::set<std::string> rows;
  std::istringstream manual(readProjectFile("docs/rules.md"));
  bool is_in_table_body = false;
  for (std::string line; std::getline(manual, line);) {
    if (is_in_table_body && line.starts_with("|")) rows.insert(line);
    is_in_table_body = line.starts_with(is_in_table_body ? "|" : "|---");
  }
  EXPECT_THAT(rows, testing::ContainerEq(expected_rows));
}

TEST(RuleTable, GivesEachRuleASourceAndAFamily) {
  for (const Rule rule : kRules) {
    EXPECT_FALSE(getRuleInfo(rule).listSources().empty()) << getId(rule);
    EXPECT_TRUE(std::ranges::any_of(getFamilies(), [&](const Family& family) {
      return isRuleApplicable(rule, family);
    })) << getId(rule);
  }
}

TEST(RuleTable, FindsAnIdInAnyLetterCase) {
  for (const Rule rule : kRules) EXPECT_EQ(findRule(getId(rule)), rule);
  EXPECT_EQ(findRule("haz-Raw"), Rule::HazRaw);
  EXPECT_EQ(findRule("HAZ"), std::nullopt);
  EXPECT_EQ(findDispute("FULL-counter")->dispute, Dispute::FullCounter);
  EXPECT_EQ(findDispute(""), nullptr);
}

}  // namespace
}  // namespace waitfuzz
