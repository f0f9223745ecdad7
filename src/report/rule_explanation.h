// The rule table as plain text, for `waitfuzz explain` and for reports.
#pragma once

#include <string>

#include "oracles/rules.h"

namespace waitfuzz {

// The rule's description without Markdown.
std::string getPlainDescription(Rule rule);

// The id, the description, the level, the GPU families, the sources and the disputes.
std::string explainRule(Rule rule);

// The name, the open question and the rules.
std::string explainDispute(const DisputeInfo& dispute);

// One line for each rule.
std::string listRules();

}  // namespace waitfuzz
