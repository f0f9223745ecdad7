// Forked child processes, which isolate their parent from a crash of the linked LLVM.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"

namespace waitfuzz {

// The process is killed when its parent exits or this object is destroyed. The parent must be
// single-threaded.
class ChildProcess {
 public:
  // `body` returns the exit status. If `as_group` is true, the child's descendants are killed with
  // it.
  static llvm::Expected<ChildProcess> startProcess(llvm::function_ref<int()> body,
                                                   bool as_group = false);

  ChildProcess(ChildProcess&& other) noexcept;
  ChildProcess& operator=(ChildProcess&&) = delete;
  ~ChildProcess();

  // Returns the waitpid() status, or std::nullopt if the child is still running after `timeout`.
  std::optional<int> waitForExit(std::optional<std::chrono::milliseconds> timeout = std::nullopt);

  // Does nothing after waitForExit() has returned a status.
  void sendSignal(int signal_number) const;

 private:
  ChildProcess(pid_t pid, int liveness_pipe)
      : pid_(pid), group_(liveness_pipe >= 0 ? pid : 0), liveness_pipe_(liveness_pipe) {}

  pid_t pid_;
  pid_t group_;
  int liveness_pipe_;  // Closing this descriptor kills the process group.
};

struct IsolatedResult {
  // What the work returned. Null if it crashed.
  llvm::json::Value value = nullptr;
  // What the child process printed, if it crashed or timed out.
  std::optional<std::string> crash_output;
};

// Runs `work` in a child process, and passes on its value or its error.
llvm::Expected<IsolatedResult> runIsolated(
    llvm::function_ref<llvm::Expected<llvm::json::Value>()> work);

// Within runIsolated(): makes the child process time out unless this object is destroyed within
// `seconds`. One child may run many compilations, and each gets its own timeout. 0 sets none.
class ScopedTimeout {
 public:
  explicit ScopedTimeout(unsigned seconds);
  ScopedTimeout(const ScopedTimeout&) = delete;
  ScopedTimeout& operator=(const ScopedTimeout&) = delete;
  ~ScopedTimeout();
};

}  // namespace waitfuzz
