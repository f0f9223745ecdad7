// The options that `repro` and `reduce` share.
#pragma once

#include <string>
#include <vector>

#include "src/cli/backend_options.h"
#include "src/triage/case_loader.h"

namespace waitfuzz {

class CaseOptions {
 public:
  explicit CaseOptions(Subcommand& command);

  // Calls `visit_case` for each case, and returns the combined exit status. An error is printed,
  // and the remaining cases are still visited.
  llvm::Expected<ExitStatus> forEachCase(
      llvm::function_ref<llvm::Expected<ExitStatus>(const Case&)> visit_case);

  const std::vector<std::string>& getErrors() const { return errors_; }

 private:
  cl::list<std::string> arguments_;
  cl::list<std::string> target_names_;
  BackendOptions backend_;
  std::vector<std::string> errors_;
};

}  // namespace waitfuzz
