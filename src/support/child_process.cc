#include "src/support/child_process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <thread>
#include <utility>

#include "llvm/Support/Errno.h"
#include "llvm/Support/raw_ostream.h"

#include "src/support/files.h"
#include "src/support/json.h"

namespace waitfuzz {
namespace {

// Exit statuses of the child. They differ from 1, the exit status of LLVM's fatal errors.
constexpr int kExitReturned = 100;
constexpr int kExitFailed = 101;
constexpr int kExitResultLost = 102;

// Makes the kernel kill this process group when the other end of `pipe` closes. PR_SET_PDEATHSIG
// would not apply to the processes that a wrapper script starts.
void killGroupOnPipeClose(int pipe) {
  fcntl(pipe, F_SETOWN, -getpid());
  fcntl(pipe, F_SETSIG, SIGKILL);
  fcntl(pipe, F_SETFL, O_ASYNC);
  fcntl(pipe, F_SETFD, 0);
}

}  // namespace

llvm::Expected<ChildProcess> ChildProcess::startProcess(llvm::function_ref<int()> body,
                                                        bool as_group) {
  llvm::outs().flush();
  const pid_t parent = getpid();
  std::array<int, 2> liveness_pipe = {-1, -1};
  const pid_t pid = as_group && pipe2(liveness_pipe.data(), O_CLOEXEC) != 0 ? -1 : fork();
  if (pid < 0) return llvm::createStringError("cannot fork: " + llvm::sys::StrError());
  if (as_group) {
    setpgid(pid, pid);
    close(liveness_pipe[pid > 0 ? 0 : 1]);
  }
  if (pid > 0) return ChildProcess(pid, liveness_pipe[1]);
  if (as_group) killGroupOnPipeClose(liveness_pipe[0]);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // A crash is expected here, and a core file of it would take seconds.
  prctl(PR_SET_DUMPABLE, 0);
  _exit(getppid() == parent ? body() : 1);
}

ChildProcess::ChildProcess(ChildProcess&& other) noexcept
    : pid_(std::exchange(other.pid_, 0)),
      group_(std::exchange(other.group_, 0)),
      liveness_pipe_(other.liveness_pipe_) {}

ChildProcess::~ChildProcess() {
  if (group_ != 0) {
    kill(-group_, SIGKILL);
    close(liveness_pipe_);
  }
  if (pid_ == 0) return;
  kill(pid_, SIGKILL);
  waitForExit();
}

std::optional<int> ChildProcess::waitForExit(std::optional<std::chrono::milliseconds> timeout) {
  int status = 0;
  if (pid_ == 0) return status;
  using namespace std::chrono_literals;
  const auto start = std::chrono::steady_clock::now();
  while (llvm::sys::RetryAfterSignal(-1, waitpid, pid_, &status, timeout ? WNOHANG : 0) == 0) {
    const std::chrono::nanoseconds elapsed = std::chrono::steady_clock::now() - start;
    if (elapsed >= timeout) return std::nullopt;
    std::this_thread::sleep_for(std::clamp<std::chrono::nanoseconds>(elapsed / 16, 1ms, 50ms));
  }
  pid_ = 0;
  return status;
}

void ChildProcess::sendSignal(int signal_number) const {
  if (pid_ != 0) kill(pid_, signal_number);
}

llvm::Expected<IsolatedResult> runIsolated(
    llvm::function_ref<llvm::Expected<llvm::json::Value>()> work) {
  const MemoryFile stderr_file;
  const MemoryFile result_file;
  llvm::Expected<ChildProcess> child = ChildProcess::startProcess([&] {
    dup2(stderr_file.getDescriptor(), STDERR_FILENO);
    llvm::Expected<llvm::json::Value> result = work();
    const int status = result ? kExitReturned : kExitFailed;
    const std::string text = result ? toText(*result) : llvm::toString(result.takeError());
    return llvm::errorToBool(result_file.writeContents(text)) ? kExitResultLost : status;
  });
  if (!child) return child.takeError();

  const int status = child->waitForExit().value_or(0);
  const int exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
  if (exit_code == kExitResultLost) {
    return llvm::createStringError(
        "cannot write the result of a child process. Check the limit on file size (ulimit -f)");
  }
  const bool crashed = exit_code != kExitReturned && exit_code != kExitFailed;
  llvm::Expected<std::string> text = (crashed ? stderr_file : result_file).readContents();
  if (!text) return text.takeError();
  if (exit_code == kExitFailed) return llvm::createStringError(*text);
  if (!crashed) return IsolatedResult{llvm::cantFail(llvm::json::parse(*text))};
  if (WIFSIGNALED(status)) {
    *text += WTERMSIG(status) == SIGALRM ? "It hangs." : strsignal(WTERMSIG(status));
    *text += "\n";
  }
  return IsolatedResult{.crash_output = std::move(*text)};
}

ScopedTimeout::ScopedTimeout(unsigned seconds) { alarm(seconds); }

ScopedTimeout::~ScopedTimeout() { alarm(0); }

}  // namespace waitfuzz
