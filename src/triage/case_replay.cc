#include "src/triage/case_replay.h"

#include "src/report/report.h"
#include "src/support/child_process.h"
#include "src/support/format.h"
#include "src/support/json.h"
#include "src/toolchain/tools.h"
#include "src/triage/finding_text.h"
#include "src/triage/replay.h"
#include "src/triage/run_case.h"

namespace waitfuzz {
namespace {

CaseResult makeCaseResult(const Case& test_case, CheckResult check_result, bool strict) {
  const FuzzTarget& target = *test_case.target;
  const Program& program = test_case.program;
  CaseResult result{.status = ExitStatus::Clean,
                    .function_count = static_cast<int64_t>(check_result.case_count),
                    .instruction_count = static_cast<int64_t>(check_result.instruction_count)};
  if (check_result.crash)
    check_result.findings.push_back(makeCompilerCrashFinding(program, *check_result.crash));
  if (check_result.skipped_case_count != 0)
    check_result.unchecked_reason = "the compiler does not support this GPU";
  if (check_result.is_unsupported && check_result.unchecked_reason.empty())
    check_result.unchecked_reason =
        "the compiler rejects some of its instructions, which were omitted";
  if (!check_result.unchecked_reason.empty()) {
    result.status = ExitStatus::Unchecked;
    result.text = test_case.formatPrefix() + "unchecked: " + check_result.unchecked_reason + "\n";
    result.unchecked.push_back(
        llvm::json::Object{{"file", toJsonString(test_case.path)},
                           {"reason", toJsonString(check_result.unchecked_reason)}});
  }
  for (const Finding& finding : check_result.findings) {
    StoredFinding stored_finding = makeStoredFinding(finding, target, program);
    compareWithBaseline(stored_finding);
    result.text += std::format("{}{}: {}\n{}", test_case.formatPrefix(), getName(finding.level),
                               stored_finding.signature, formatFinding(finding, target, program));
    if (stored_finding.in_baseline) result.text += "The baseline also reproduces it.\n";
    if (!stored_finding.in_baseline && isFailingLevel(finding.level, strict))
      result.status = ExitStatus::Failing;
    llvm::json::Object json = toJson(stored_finding);
    json["path"] = toJsonString(test_case.path);
    json["in_baseline"] = stored_finding.in_baseline;
    result.findings.push_back(std::move(json));
  }
  if (result.text.empty()) result.text = test_case.formatPrefix() + "clean\n";
  return result;
}

// Serializes `result` for transfer from the child process.
llvm::json::Value serializeResult(CaseResult result) {
  return llvm::json::Object{
      {"status", std::to_underlying(result.status)}, {"text", toJsonString(result.text)},
      {"findings", std::move(result.findings)},      {"unchecked", std::move(result.unchecked)},
      {"functions", result.function_count},          {"instructions", result.instruction_count}};
}

CaseResult parseResult(llvm::json::Object& json) {
  return {static_cast<ExitStatus>(*json.getInteger("status")),
          json.getString("text")->str(),
          std::move(*json.getArray("findings")),
          std::move(*json.getArray("unchecked")),
          *json.getInteger("functions"),
          *json.getInteger("instructions")};
}

}  // namespace

llvm::Expected<CaseResult> replayCase(const Case& test_case, bool strict) {
  llvm::Expected<IsolatedResult> outcome = runIsolated([&]() -> llvm::Expected<llvm::json::Value> {
    Harness harness(getTestedToolchain(), {}, getBaselineToolchain());
    CheckResult check_result = checkWithTimeout(*test_case.target, test_case.program, harness);
    if (check_result.has_parse_error || check_result.is_invalid) {
      return llvm::createStringError(
          test_case.path +
          (test_case.signature ? "/" + test_case.target->getProgramFileName() : "") + ": " +
          check_result.unchecked_reason);
    }
    return serializeResult(makeCaseResult(test_case, std::move(check_result), strict));
  });
  if (!outcome) return outcome.takeError();
  return outcome->crash_output ? makeCaseResult(test_case, {.crash = outcome->crash_output}, strict)
                               : parseResult(*outcome->value.getAsObject());
}

}  // namespace waitfuzz
