#include "src/triage/failing_case.h"

#include <algorithm>

#include "src/reduce/reduce_input.h"
#include "src/triage/crash.h"

namespace waitfuzz {

std::vector<uint8_t> overrideTarget(Bytes input, const Target* mcpu) {
  return mcpu != nullptr ? replaceTarget(input, *mcpu) : std::vector(input.begin(), input.end());
}

const Signature* findMatchingSignature(const RunResult& run_result,
                                       const Signature& failing_signature) {
  const auto found = std::ranges::find_if(run_result.signatures, [&](const Signature& signature) {
    return signature.matchesSignature(failing_signature);
  });
  return found == run_result.signatures.end() ? nullptr : &*found;
}

llvm::Error reduceCaseInput(const FuzzTarget& target, FailingCase& failing_case, const Target* mcpu,
                            Harness& harness, std::chrono::seconds timeout) {
  if (failing_case.input.empty()) return llvm::Error::success();
  std::vector<std::pair<Program, bool>> cached_results;
  const auto still_reproduces = [&](Bytes bytes) {
    if (!failing_case.crash_output && target.check_input != nullptr &&
        harness.getToolchain().isLinked()) {
      return std::ranges::any_of(
          target.checkCase(overrideTarget(bytes, mcpu), harness).findings,
          [&](const Finding& finding) {
            return finding.signature.matchesSignature(failing_case.signature);
          });
    }
    Program program = target.decode_input(Input(overrideTarget(bytes, mcpu)));
    // A crash signature consists of the program's attributes, so reduction must not add any.
    if (failing_case.crash_output &&
        !std::ranges::includes(failing_case.program.attributes, program.attributes))
      return false;
    // Most reduction steps do not change the decoded program, so results are cached.
    for (const auto& [cached_program, reproduces] : cached_results) {
      if (cached_program.text == program.text && cached_program.options == program.options)
        return reproduces;
    }
    const RunResult run_result = runCase(
        target, program, harness, /*in_child_process=*/failing_case.crash_output.has_value());
    const bool reproduces =
        failing_case.crash_output
            ? run_result.crash_output && extractCrashMessage(*run_result.crash_output) ==
                                             extractCrashMessage(*failing_case.crash_output)
            : findMatchingSignature(run_result, failing_case.signature) != nullptr;
    return cached_results.emplace_back(std::move(program), reproduces).second;
  };
  llvm::Expected<std::vector<uint8_t>> reduced_input =
      reduceInputIsolated(failing_case.input, still_reproduces, timeout);
  if (!reduced_input) return reduced_input.takeError();
  failing_case.input = overrideTarget(*reduced_input, mcpu);
  failing_case.program = target.decode_input(Input(failing_case.input));
  return llvm::Error::success();
}

}  // namespace waitfuzz
