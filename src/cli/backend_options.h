// The command-line options for compiling a user's program.
#pragma once

#include <string>
#include <vector>

#include "src/cli/subcommand.h"

namespace waitfuzz {

class BackendOptions {
 public:
  explicit BackendOptions(Subcommand& command);

  // Splits `arguments` into `paths` and llc flags, since cl treats everything after `--` as
  // positional. In the result, `target` is null and `triple` is empty unless they were specified.
  llvm::Expected<CompileOptions> parseArguments(llvm::ArrayRef<std::string> arguments,
                                                std::vector<std::string>& paths);

 private:
  llvm::Error addFlag(llvm::StringRef flag, CompileOptions& options);

  McpuOption mcpu_;
  cl::opt<std::string> triple_;
  MattrOption mattr_;
};

}  // namespace waitfuzz
