// Replays one case of `repro` or `reduce`.
#pragma once

#include <string>

#include "llvm/Support/JSON.h"

#include "src/report/exit_status.h"
#include "src/triage/case_loader.h"

namespace waitfuzz {

struct CaseResult {
  ExitStatus status;
  std::string text;
  // The members of the same names in the JSON report.
  llvm::json::Array findings;
  llvm::json::Array unchecked;
  int64_t function_count = 0;
  int64_t instruction_count = 0;
};

llvm::Expected<CaseResult> replayCase(const Case& test_case, bool strict);

}  // namespace waitfuzz
