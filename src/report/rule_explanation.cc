#include "src/report/rule_explanation.h"

#include <format>

#include "oracles/rule_coverage.h"
#include "src/support/format.h"

namespace waitfuzz {
namespace {

std::string removeMarkdown(std::string_view markdown) {
  std::string text(markdown);
  std::erase(text, '`');
  return text;
}

}  // namespace

std::string getPlainDescription(Rule rule) { return removeMarkdown(getRuleInfo(rule).description); }

std::string explainRule(Rule rule) {
  const RuleInfo& info = getRuleInfo(rule);
  std::string text = std::format("{}: {}\nlevel: {}\nfamilies:", info.id, getPlainDescription(rule),
                                 getName(info.level));
  for (const Family& family : getFamilies()) {
    if (isRuleApplicable(rule, family)) text += std::format(" {}", family.getName());
  }
  text += "\n";
  for (const RuleSourceInfo& source : info.listSources())
    text += std::format("source: {}\n", source.description);
  for (const DisputeInfo& dispute : getDisputes()) {
    if (dispute.appliesToRule(rule))
      text += std::format("dispute {}: {}\n", dispute.name, removeMarkdown(dispute.question));
  }
  return text;
}

std::string explainDispute(const DisputeInfo& dispute) {
  return std::format("{}: {}\nlevel: {}\nrules: {}\n", dispute.name,
                     removeMarkdown(dispute.question), getName(Level::Disputed), dispute.rule_ids);
}

std::string listRules() {
  std::string text;
  for (const Rule rule : kRules)
    text += std::format("{:18} {}\n", getId(rule), getPlainDescription(rule));
  return text;
}

}  // namespace waitfuzz
