#include "oracles/rules.h"

#include <algorithm>
#include <cctype>
#include <ranges>

namespace waitfuzz {
namespace {

constexpr RuleInfo kRuleTable[] = {
#define RULE(enumerator, id, category, level, ...) \
  {id, RuleCategory::category, Level::level, __VA_ARGS__},
#include "oracles/rules.def"
};

constexpr DisputeInfo kDisputeTable[] = {
#define DISPUTE(enumerator, ...) {Dispute::enumerator, __VA_ARGS__},
#include "oracles/rules.def"
};

constexpr RuleSourceInfo kSourceTable[] = {
    {kIsa, "ISA",
     "AMD's instruction set manuals: Vega, CDNA 1 to 5, RDNA 1 to 4. There is none for gfx6 to "
     "gfx8."},
    {kLlvmDocs, "doc", "LLVM's AMDGPU documentation, and MLIR's."},
    {kAco, "ACO", "Mesa's shader compiler and its notes. It does not cover gfx1250."},
    {kWaitcheck, "waitcheck", "rocjitsu's checker. It follows LLVM, so it is weak evidence."},
    {kLlvmOnly, "LLVM", "Only LLVM's own commits, reviews and output."},
};

bool equalsIgnoringCase(std::string_view a, std::string_view b) {
  const auto to_lower = [](unsigned char c) { return std::tolower(c); };
  return std::ranges::equal(a, b, {}, to_lower, to_lower);
}

}  // namespace

std::vector<RuleSourceInfo> RuleInfo::listSources() const {
  return kSourceTable | std::views::filter([&](const RuleSourceInfo& row) {
           return (sources & row.source) != 0;
         }) |
         std::ranges::to<std::vector>();
}

bool DisputeInfo::appliesToRule(Rule rule) const {
  using namespace std::string_view_literals;
  if (rule_ids == "any hazard") return getRuleInfo(rule).category == RuleCategory::Register;
  return std::ranges::any_of(std::views::split(rule_ids, ", "sv),
                             [&](auto id) { return std::string_view(id) == getId(rule); });
}

const RuleInfo& getRuleInfo(Rule rule) { return kRuleTable[toIndex(rule)]; }

std::optional<Rule> findRule(std::string_view id) {
  const auto found =
      std::ranges::find_if(kRules, [&](Rule rule) { return equalsIgnoringCase(getId(rule), id); });
  return found == kRules.end() ? std::nullopt : std::optional(*found);
}

std::span<const RuleSourceInfo> getRuleSources() { return kSourceTable; }

std::span<const DisputeInfo> getDisputes() { return kDisputeTable; }

std::string_view getName(Dispute dispute) {
  return dispute == Dispute::None ? "" : kDisputeTable[toIndex(dispute) - 1].name;
}

const DisputeInfo* findDispute(std::string_view name) {
  const auto* found = std::ranges::find_if(
      kDisputeTable, [&](const DisputeInfo& row) { return equalsIgnoringCase(row.name, name); });
  return found == std::end(kDisputeTable) ? nullptr : found;
}

Level getLevel(Rule rule, Dispute dispute) {
  return dispute == Dispute::None ? getRuleInfo(rule).level : Level::Disputed;
}

}  // namespace waitfuzz
