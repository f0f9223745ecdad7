#include "src/triage/run_case.h"

#include <map>

#include "src/support/child_process.h"
#include "src/support/json.h"
#include "src/toolchain/target_machine.h"

namespace waitfuzz {
namespace {

RunResult runCaseInProcess(const FuzzTarget& target, const Program& program, Harness& harness) {
  CheckResult check_result = checkWithTimeout(target, program, harness);
  RunResult run_result{.crash_output = check_result.crash,
                       .is_complete = check_result.isComplete(),
                       .is_invalid = check_result.is_invalid};
  for (Finding& finding : check_result.findings)
    run_result.signatures.push_back(std::move(finding.signature));
  return run_result;
}

}  // namespace

CheckResult checkWithTimeout(const FuzzTarget& target, const Program& program, Harness& harness) {
  const ScopedTimeout timeout(harness.getToolchain().getInProcessTimeout());
  return target.checkCase(program, harness);
}

RunResult runCase(const FuzzTarget& target, const Program& program, Harness& harness,
                  bool in_child_process) {
  if (!in_child_process) return runCaseInProcess(target, program, harness);
  getTargetMachine(program.options);  // Cache it before the fork.
  const std::optional<IsolatedResult> result = llvm::expectedToOptional(runIsolated([&] {
    const RunResult run_result = runCaseInProcess(target, program, harness);
    return llvm::json::Value(llvm::json::Object{
        {"signatures", run_result.signatures},
        {"crash", run_result.crash_output ? toJsonString(*run_result.crash_output) : nullptr},
        {"complete", run_result.is_complete},
        {"invalid", run_result.is_invalid}});
  }));
  if (!result) return {};
  if (result->crash_output) return {.crash_output = result->crash_output};
  RunResult run_result;
  llvm::json::Path::Root root;
  llvm::json::ObjectMapper json(result->value, root);
  const bool is_valid = json && json.map("signatures", run_result.signatures) &&
                        json.map("crash", run_result.crash_output) &&
                        json.map("complete", run_result.is_complete) &&
                        json.map("invalid", run_result.is_invalid);
  return is_valid ? run_result : RunResult();
}

std::set<std::string> findIncidentalAttributes(const Signature& signature, Bytes input,
                                               llvm::function_ref<RunResult(Bytes)> run_input) {
  constexpr unsigned kSubstituteCount = 20;
  constexpr size_t kMinAlternativeCount = 3;
  // An input with more records has not been reduced to the relevant operations.
  constexpr size_t kMaxRecords = 8;
  std::set<std::string> incidental_attributes;
  for (size_t record_index = 0; record_index < Input(input).getRecordCount(kMaxRecords) &&
                                incidental_attributes != signature.attributes;
       ++record_index) {
    std::map<std::string, std::set<std::string>> alternatives_by_attribute;
    for (unsigned i = 0; i < kSubstituteCount; ++i) {
      std::vector<uint8_t> mutated_input(input.begin(), input.end());
      mutated_input[Input::kHeaderSize + record_index * Input::kRecordSize] =
          i * 256 / kSubstituteCount;
      mutated_input[Input::kHeaderSize + record_index * Input::kRecordSize + 1] = i * 7;
      for (const Signature& mutated_signature : run_input(mutated_input).signatures) {
        for (const std::string& attribute : signature.attributes) {
          if (mutated_signature.key == signature.key &&
              !Signature{signature.key, {attribute}}.matchesSignature(mutated_signature)) {
            alternatives_by_attribute[attribute].insert(mutated_signature.toString());
            if (std::ranges::includes(signature.attributes, mutated_signature.attributes))
              incidental_attributes.insert(attribute);
          }
        }
      }
    }
    for (const auto& [attribute, alternatives] : alternatives_by_attribute) {
      if (alternatives.size() >= kMinAlternativeCount) incidental_attributes.insert(attribute);
    }
  }
  return incidental_attributes;
}

}  // namespace waitfuzz
