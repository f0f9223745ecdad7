// Runs one case, in this process or in a child process, and collects its signatures.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "src/fuzz_targets/fuzz_target.h"

namespace waitfuzz {

struct RunResult {
  std::vector<Signature> signatures;
  // The compiler's output, if it crashed.
  std::optional<std::string> crash_output;
  bool is_complete = false;
  // The program uses a feature that its GPU lacks.
  bool is_invalid = false;
};

// Within runIsolated(): a hang of the linked LLVM ends the child process.
CheckResult checkWithTimeout(const FuzzTarget& target, const Program& program, Harness& harness);

// If `in_child_process` is false, a crash or a hang of the linked LLVM terminates this process.
RunResult runCase(const FuzzTarget& target, const Program& program, Harness& harness,
                  bool in_child_process);

// Returns the attributes of `signature` that the bug does not require. An attribute is incidental
// if `input` still reproduces the bug when the operation that adds the attribute is replaced by
// several other operations, or by one that adds no attribute.
std::set<std::string> findIncidentalAttributes(const Signature& signature, Bytes input,
                                               llvm::function_ref<RunResult(Bytes)> run_input);

}  // namespace waitfuzz
