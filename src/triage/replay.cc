#include "src/triage/replay.h"

#include <algorithm>
#include <tuple>

#include "llvm/ADT/STLExtras.h"

#include "src/toolchain/external_toolchain.h"
#include "src/toolchain/probes.h"
#include "src/toolchain/tools.h"
#include "src/triage/run_case.h"

namespace waitfuzz {
namespace {

bool reproducesFinding(const StoredFinding& stored_finding, const CheckResult& result) {
  return (stored_finding.level == Level::Crash && result.crash) ||
         std::ranges::any_of(result.findings, [&](const Finding& finding) {
           return stored_finding.getParsedSignature().matchesIgnoringRegression(finding.signature);
         });
}

CheckResult checkWithToolchain(Toolchain& toolchain, const StoredFinding& stored_finding) {
  Harness harness(toolchain);
  return stored_finding.target->checkCase(stored_finding.program, harness);
}

// These texts are stored in finding.json.
constexpr const char* kReproduces = "shows it";
constexpr const char* kDoesNotReproduce = "does not show it";

const char* describeResult(const StoredFinding& stored_finding, const Compiler& compiler) {
  const std::unique_ptr<Toolchain> toolchain =
      makeExternalToolchain({compiler, getSelectedTools().mlir_opt});
  const CheckResult result = checkWithToolchain(*toolchain, stored_finding);
  if (reproducesFinding(stored_finding, result)) return kReproduces;
  if (result.skipped_case_count != 0) return "does not know the GPU";
  if (result.is_unsupported || ignoresOptions(compiler, stored_finding.program))
    return "lacks a feature that it uses";
  if (result.crash) return "crashes on it";
  return result.unchecked_reason.empty() ? kDoesNotReproduce : "cannot be checked on it";
}

}  // namespace

ReplayResult replayStoredFinding(const StoredFinding& stored_finding) {
  using enum ReplayResult::Outcome;
  Harness harness(getTestedToolchain(), {}, getBaselineToolchain());
  const RunResult run_result =
      runCase(*stored_finding.target, stored_finding.program, harness, /*in_child_process=*/true);
  if (run_result.crash_output)
    return {stored_finding.level == Level::Crash ? Reproduces : Unchecked,
            stored_finding.getParsedSignature()};
  const auto match = llvm::find_if(run_result.signatures, [&](const Signature& signature) {
    return stored_finding.getParsedSignature().matchesIgnoringRegression(signature);
  });
  if (match != run_result.signatures.end()) return {Reproduces, *match};
  if (run_result.is_invalid) return {Invalid};
  const std::optional<Compiler>& compiler = getSelectedTools().compiler;
  return {run_result.is_complete && !(compiler && ignoresOptions(*compiler, stored_finding.program))
              ? Fixed
              : Unchecked};
}

bool isConfirmed(const StoredFinding& stored_finding) {
  return reproducesFinding(stored_finding, checkWithToolchain(getStockToolchain(), stored_finding));
}

void compareWithBaseline(StoredFinding& stored_finding) {
  stored_finding.in_baseline = stored_finding.is_regression = false;
  if (getBaselineToolchain() == nullptr) return;
  stored_finding.is_regression = stored_finding.getParsedSignature().isRegression();
  if (stored_finding.is_regression) return;
  const CheckResult result = checkWithToolchain(*getBaselineToolchain(), stored_finding);
  stored_finding.in_baseline = reproducesFinding(stored_finding, result);
  stored_finding.is_regression =
      stored_finding.level == Level::Crash && !stored_finding.in_baseline && result.isComplete();
}

std::vector<CompilerResult> collectCompilerResults(const StoredFinding& stored_finding,
                                                   bool is_confirmed) {
  const Tools& tools = getSelectedTools();
  std::vector<CompilerResult> compiler_results;
  const auto add_result = [&](const Compiler& compiler, const char* role, const char* result) {
    const bool is_stock = compiler.getPath() == Compiler::getStockCompiler().getPath();
    const std::string path = is_stock ? "" : compiler.getPath();
    if (std::ranges::contains(compiler_results, path, &CompilerResult::path)) return;
    compiler_results.push_back(
        {is_stock ? kLinkedVersion : std::to_string(compiler.getRelease()),
         result != nullptr ? result : describeResult(stored_finding, compiler), path, role});
  };
  add_result(tools.compiler.value_or(Compiler::getStockCompiler()), "under test",
             is_confirmed ? kReproduces : kDoesNotReproduce);
  // A bug in an MLIR pass does not depend on the backend.
  if (stored_finding.blamed_pass == "canonicalize" ||
      stored_finding.blamed_pass == "convert-amdgpu-to-rocdl")
    return compiler_results;
  if (tools.baseline) add_result(*tools.baseline, "baseline", nullptr);
  for (const Compiler& compiler : tools.compared_compilers)
    add_result(compiler, "compared", nullptr);
  if (tools.compiler) add_result(Compiler::getStockCompiler(), "stock", nullptr);
  std::ranges::sort(compiler_results, {}, [](const CompilerResult& compiler_result) {
    return std::tie(compiler_result.release, compiler_result.path);
  });
  return compiler_results;
}

}  // namespace waitfuzz
