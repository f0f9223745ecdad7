#include "src/support/process.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <tuple>

#include "llvm/ADT/StringExtras.h"

#include "src/support/child_process.h"
#include "src/support/files.h"
#include "src/support/format.h"

namespace waitfuzz {
namespace {

// Snapshots in the output of a failed run are irrelevant to the failure.
std::string removeSnapshots(llvm::StringRef text) {
  constexpr size_t kMaxLength = 1 << 16;
  if (const size_t last_dump_end = text.rfind("# End machine code");
      last_dump_end != llvm::StringRef::npos && !text.contains("Bad machine code")) {
    text = text.substr(last_dump_end).split('\n').second;
  }
  return text.take_back(kMaxLength).ltrim().str();
}

}  // namespace

llvm::Expected<std::string> runTool(const Command& command, llvm::StringRef input,
                                    std::string* errors, unsigned timeout_seconds) {
  // Files, unlike pipes, cannot fill up and block the child process.
  const std::array<MemoryFile, 3> streams;
  if (llvm::Error error = streams[STDIN_FILENO].writeContents(input)) return error;
  const rlim_t max_output_size = (64 << 20) + 1000 * input.size();
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  const bool is_user_limit = limit.rlim_cur < max_output_size;
  limit.rlim_cur = std::min(limit.rlim_cur, max_output_size);
  constexpr int kNotStarted = 127;
  llvm::Expected<ChildProcess> child = ChildProcess::startProcess(
      [&] {
        for (int i = 0; i < 3; ++i) dup2(streams[i].getDescriptor(), i);
        std::ignore = std::signal(SIGXFSZ, SIG_DFL);
        setrlimit(RLIMIT_FSIZE, &limit);
        // Symbolizing a stack trace through libLLVM takes seconds.
        setenv("LLVM_DISABLE_SYMBOLIZATION", "1", /*overwrite=*/0);
        executeCommand(command);
        return kNotStarted;
      },
      /*as_group=*/true);
  if (!child) return child.takeError();
  const std::optional<int> status = child->waitForExit(std::chrono::seconds(timeout_seconds));
  llvm::Expected<std::string> error_text = streams[STDERR_FILENO].readContents();
  if (!error_text) return error_text;
  if (status == 0) {
    if (errors != nullptr) *errors = std::move(*error_text);
    return streams[STDOUT_FILENO].readContents();
  }
  const std::string text = removeSnapshots(*error_text);
  if (errors != nullptr) *errors = std::move(*error_text);
  if (!status)
    return llvm::make_error<CompilerCrash>(
        std::format("{}it was still running after {} s\n", text, timeout_seconds), /*hangs=*/true);
  // A shell script reports a signal as exit status 128 plus the signal number.
  const int signal = WIFSIGNALED(*status) ? WTERMSIG(*status) : WEXITSTATUS(*status) - 128;
  if (signal == SIGXFSZ && is_user_limit)
    return llvm::createStringError(command[0] + " reached the limit on file size (ulimit -f)");
  if (signal == SIGXFSZ)
    return llvm::make_error<CompilerCrash>(
        std::format("it printed more than {} MiB\n", max_output_size >> 20));
  if (signal > 0 && signal < NSIG)
    return llvm::make_error<CompilerCrash>(text + strsignal(signal) + "\n");
  for (const char* pattern : {"LLVM ERROR", "error in backend", "PLEASE submit a bug report"}) {
    if (llvm::StringRef(text).contains(pattern)) return llvm::make_error<CompilerCrash>(text);
  }
  return llvm::createStringError(
      text.empty() ? std::format("{} ended with status {}", command[0], WEXITSTATUS(*status))
                   : text);
}

std::string extractCrashSummary(llvm::StringRef output) {
  // A fatal error is summarized by its first line, and a signal by the last line of `output`.
  output = output.trim();
  for (const char* pattern : {"*** Bad machine code", "LLVM ERROR", "error in backend"}) {
    if (output.contains(pattern))
      return output.substr(output.find(pattern)).split('\n').first.str();
  }
  return output.substr(output.rfind('\n') + 1).str();
}

void executeCommand(const Command& command) {
  std::vector<char*> arguments;
  for (const std::string& argument : command)
    arguments.push_back(const_cast<char*>(argument.c_str()));
  arguments.push_back(nullptr);
  execv(arguments[0], arguments.data());
  perror(arguments[0]);
}

std::string toShell(const Command& command) {
  const auto is_safe_character = [](char c) {
    return llvm::isAlnum(c) || llvm::StringRef("+,-./:=_").contains(c);
  };
  std::string text;
  for (const std::string& argument : command) {
    if (!text.empty()) text += ' ';
    const bool needs_no_quotes = !argument.empty() && llvm::all_of(argument, is_safe_character);
    text +=
        needs_no_quotes ? argument : "'" + llvm::join(llvm::split(argument, '\''), "'\\''") + "'";
  }
  return text;
}

}  // namespace waitfuzz
