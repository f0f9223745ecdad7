#include "oracles/rule_coverage.h"

#include <algorithm>

#include "oracles/analyze.h"
#include "oracles/memory/memory_model.h"

namespace waitfuzz {
namespace {

bool isFenceRule(Rule rule, const Family& family) {
  for (const Scope scope : {Scope::Workgroup, Scope::Cluster, Scope::Agent, Scope::System}) {
    for (const bool is_split : {false, family.hasAllFeatures(kAgprMemory)}) {
      const std::optional<FenceSequence> sequence =
          getReleaseSequence(family, scope, {.tg_split = is_split});
      if (sequence && sequence->rule == rule) return true;
    }
  }
  return false;
}

}  // namespace

bool isRuleApplicable(Rule rule, const Family& family) {
  if (std::ranges::any_of(getFamilies(),
                          [&](const Family& other) { return isFenceRule(rule, other); }))
    return isFenceRule(rule, family);
  const RuleInfo& info = getRuleInfo(rule);
  return !family.hasAnyFeature(info.excluded_features) &&
         std::ranges::any_of(getFamilyTargets(family), [&](const Target& target) {
           return info.required_features == 0 || target.hasFeature(Feature(info.required_features));
         });
}

Function removeWaits(Function function) {
  for (Instruction& instruction : function.instructions) instruction.wait = {};
  return function;
}

std::set<Rule> findCoveredRules(const Function& function) {
  std::set<Rule> rules;
  for (const Hazard& hazard : analyzeFunction(function, {.prunes_paths = false}).hazards)
    rules.insert(hazard.rule);
  // A compiler satisfies these rules by other means than a wait.
  const auto has_flags = [&](uint32_t flags) { return (function.flags & flags) == flags; };
  const auto is_clause = [](const Instruction& a, const Instruction& b) {
    return a.kind == Kind::Scalar && b.kind == Kind::Scalar;
  };
  if (has_flags(kScratchStore) && function.hasKind(Kind::End)) rules.insert(Rule::EndScratch);
  if (has_flags(kWaveSync) && function.modes.is_final_code) rules.insert(Rule::HazOrderedCount);
  if (has_flags(kDealloc)) rules.insert(Rule::EndDealloc);
  if (has_flags(kWritesMode | kSetsBanks)) rules.insert(Rule::MsbSetreg);
  if (function.modes.is_final_code && function.modes.xnack &&
      std::ranges::adjacent_find(function.instructions, is_clause) != function.instructions.end())
    rules.insert(Rule::HazSmemReplay);
  return rules;
}

}  // namespace waitfuzz
