#include "src/lift/recovery.h"

#include <csignal>
#include <utility>
#include <vector>

#include "llvm/Support/CrashRecoveryContext.h"

namespace waitfuzz {
namespace {

// A SIGSEGV from a stack overflow needs an alternate signal stack. A sanitizer may already have
// installed one for this thread.
void installSignalStack() {
  stack_t stack{};
  sigaltstack(nullptr, &stack);
  if ((stack.ss_flags & SS_DISABLE) == 0) return;
  thread_local std::vector<char> bytes(size_t{64} << 10);
  stack = {.ss_sp = bytes.data(), .ss_size = bytes.size()};
  sigaltstack(&stack, nullptr);
}

}  // namespace

void enableCrashRecovery() {
  llvm::CrashRecoveryContext::Enable();
  struct sigaction action{};
  sigaction(SIGSEGV, nullptr, &action);
  action.sa_flags |= SA_ONSTACK;
  sigaction(SIGSEGV, &action, nullptr);
}

bool runWithCrashRecovery(llvm::function_ref<void()> callback) {
  thread_local bool has_stack = false;
  if (!std::exchange(has_stack, true)) installSignalStack();
  return llvm::CrashRecoveryContext().RunSafely(callback);
}

}  // namespace waitfuzz
