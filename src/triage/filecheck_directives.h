// Generates FileCheck directives that a correct output satisfies and a finding's output does not.
#pragma once

#include <string>
#include <vector>

#include "oracles/target.h"
#include "src/report/finding.h"

namespace waitfuzz {

using CheckDirectives = std::vector<std::string>;

// Returns candidate directive lists, from the least to the most strict. The last candidate only
// forbids the exact text of the violating lines.
std::vector<CheckDirectives> buildCandidateDirectives(const Finding& finding, const Family& family);

}  // namespace waitfuzz
