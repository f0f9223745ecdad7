// The options and the result that all validators of machine code share.
#pragma once

#include <functional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "oracles/function.h"
#include "src/report/finding.h"
#include "src/validate/compute_signature.h"

namespace waitfuzz {

struct ValidationOptions {
  // Also reports waits that are stronger than needed.
  bool reports_slack = false;
  bool strict = false;
  // False for a caller that has its own, stronger check of the barrier events.
  bool checks_barriers = true;
  // Sets FunctionResult::covered_rules, which doubles the time.
  bool computes_rule_coverage = false;
  // Gets each function, with AnalysisResult::pending_queues.
  std::function<void(const Function&, std::span<const QueueSet>)> on_analysis;
};

struct FunctionResult {
  std::string name;
  size_t instruction_count = 0;
  size_t checked_obligation_count = 0;
  // Their locations have only lines, and they have no `output` yet.
  std::vector<Finding> findings;
  // One reason for each unchecked obligation, or for the whole function.
  std::vector<std::string> unchecked_reasons;
  std::set<Rule> covered_rules;
  // The annotated machine code and its attributes, for a caller that has further obligations.
  Function code;
  CaseAttributes case_attributes;
};

}  // namespace waitfuzz
