// The `waitfuzz: ignore` comments of an assembly file.
#pragma once

#include <string>
#include <vector>

#include "oracles/rules.h"
#include "src/lift/sources.h"

namespace waitfuzz {

// Whether an ignore comment at `location`, or alone on the preceding line, lists `rule` or lists no
// rule id.
bool isSuppressed(SourceLocation location, Rule rule);

// Returns a warning for each unknown rule id in `file`. An unknown id suppresses nothing.
std::vector<std::string> findUnknownRuleIds(const SourceFile& file);

}  // namespace waitfuzz
