// What the level of a finding means for the exit status and for the report.
#pragma once

#include <string_view>

#include "oracles/rules.h"

namespace waitfuzz {

constexpr bool isFailingLevel(Level level, bool strict) {
  return level == Level::Hazard || level == Level::Crash || (strict && level == Level::Disputed);
}

// The severity that a compiler diagnostic or SARIF has for `level`.
constexpr std::string_view getSeverity(Level level) {
  if (level == Level::Disputed) return "warning";
  return level == Level::Note ? "note" : "error";
}

}  // namespace waitfuzz
