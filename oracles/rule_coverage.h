// Rule coverage: a function covers a rule if it would violate the rule without its waits.
#pragma once

#include <set>

#include "oracles/function.h"
#include "oracles/rules.h"

namespace waitfuzz {

// Whether some GPU of `family` has the hardware that `rule` is about.
bool isRuleApplicable(Rule rule, const Family& family);

Function removeWaits(Function function);

// The covered rules for registers, calls and the end of the program. `function` has no waits.
std::set<Rule> findCoveredRules(const Function& function);

}  // namespace waitfuzz
