// Runs a compiler tool as a filter.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace waitfuzz {

using Command = std::vector<std::string>;

// A compiler that exceeds this timeout is reported as hanging.
inline constexpr unsigned kDefaultTimeoutSeconds = 10;

// The timeout for a user's file, which may be large.
inline constexpr unsigned kUserFileTimeoutSeconds = 600;

// A stock tool crashed or hung. Any other error from a Toolchain is a diagnostic.
class CompilerCrash : public llvm::ErrorInfo<CompilerCrash> {
 public:
  // NOLINTNEXTLINE(readability-identifier-naming): llvm::ErrorInfo asks for this name.
  static inline char ID = 0;

  explicit CompilerCrash(std::string output, bool is_timeout = false)
      : output_(std::move(output)), is_timeout_(is_timeout) {}
  bool isTimeout() const { return is_timeout_; }
  void log(llvm::raw_ostream& out) const override { out << output_; }
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }

 private:
  std::string output_;
  bool is_timeout_;
};

// Returns the line of the crash `output` that describes the failure.
std::string extractCrashSummary(llvm::StringRef output);

// Returns the standard output. Fails with CompilerCrash if the tool crashes or exceeds
// `timeout_seconds`, and with its standard error on any other failure. If `errors` is not null, it
// receives the standard error on both success and failure.
llvm::Expected<std::string> runTool(const Command& command, llvm::StringRef input,
                                    std::string* errors = nullptr,
                                    unsigned timeout_seconds = kDefaultTimeoutSeconds);

// Replaces this process with `command`. On failure, prints the error and returns.
void executeCommand(const Command& command);

// Quotes `command` so that a POSIX shell parses it into the same arguments.
std::string toShell(const Command& command);

}  // namespace waitfuzz
