// Formats a finding as a Markdown bug report for LLVM's issue tracker.
#pragma once

#include <string>

#include "src/triage/stored_finding.h"

namespace waitfuzz {

std::string makeBugReport(const StoredFinding& stored_finding, const Finding& finding,
                          const std::string& lit_test);

}  // namespace waitfuzz
