// Runs `verify` in a child process, since a crash of the linked LLVM is a finding.
#pragma once

#include <string>

#include "llvm/Support/Error.h"

#include "src/report/exit_status.h"
#include "src/verify/file_verify.h"

namespace waitfuzz {

struct VerifyOutput {
  ExitStatus status;
  // The compiler crashed, or produced nothing that could be checked.
  bool has_failed;
  std::string report;
  std::string messages;  // Errors and warnings.
  // Empty unless the request has an `assembly_path`.
  std::string assembly;
};

llvm::Expected<VerifyOutput> verifyIsolated(VerifyRequest request, ReportFormat format);

}  // namespace waitfuzz
