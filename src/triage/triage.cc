#include "src/triage/triage.h"

#include <chrono>

#include "src/fuzz_targets/batch.h"
#include "src/reduce/edits.h"
#include "src/reduce/reduce_program.h"
#include "src/support/json.h"
#include "src/support/shared_memory.h"
#include "src/toolchain/tools.h"
#include "src/triage/blame.h"
#include "src/triage/crash.h"
#include "src/triage/finding_text.h"
#include "src/triage/replay.h"
#include "src/triage/run_case.h"

namespace waitfuzz {
namespace {

double getMonotonicSeconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

bool reproducesOnEveryFamily(Program program, Toolchain& toolchain,
                             llvm::function_ref<bool(const Program&)> reproduces) {
  return std::ranges::all_of(getFamilies(), [&](const Family& family) {
    program.options.target = &getFamilyTargets(family).front();
    return !toolchain.isTargetSupported(*program.options.target) || reproduces(program);
  });
}

// A fuzzer keeps running when an external compiler crashes, so not every variant of that crash
// needs to be stored.
bool hasManyVariants(const FindingStore& store, const std::string& output) {
  constexpr int kMaxVariantCount = 8;
  const auto variants = llvm::expectedToOptional(loadStoredFindings(store.getVariantsDirectory()));
  return variants && std::ranges::count(*variants, computeCrashId(output),
                                        &StoredFinding::crash_id) >= kMaxVariantCount;
}

}  // namespace

llvm::Expected<bool> Triage::triageCase(Bytes raw_input, double discovery_seconds) {
  const std::vector<uint8_t> input = overrideTarget(raw_input, mcpu_);
  return triageFailingCase({.program = target_.decode_input(Input(input)),
                            .input = input,
                            .discovery_seconds = discovery_seconds},
                           nullptr);
}

llvm::Expected<bool> Triage::triageCrash(Bytes input, uint32_t batch_seed,
                                         double discovery_seconds) {
  if (!tested_toolchain_.isLinked()) return triageCase(input, discovery_seconds);
  llvm::Expected<std::vector<Signature>> ignored_signatures = store_.loadSignatures();
  if (!ignored_signatures) return ignored_signatures.takeError();
  BatchInputs candidate_inputs = {overrideTarget(input, mcpu_)};
  llvm::append_range(candidate_inputs,
                     deriveBatchInputs(target_, candidate_inputs.front(), batch_seed, mcpu_));
  const SharedMemory<size_t> last_index;
  const auto reproduces_crash = [&](std::vector<Signature> signatures, bool as_batch = false) {
    const auto outcome = llvm::expectedToOptional(runIsolated([&] {
      Harness harness(tested_toolchain_, std::move(signatures));
      for (*last_index = 0; !as_batch && *last_index < candidate_inputs.size(); ++*last_index) {
        const ScopedTimeout timeout(kDefaultTimeoutSeconds);
        target_.checkCase(candidate_inputs[*last_index], harness);
      }
      const ScopedTimeout timeout(kDefaultTimeoutSeconds);
      if (as_batch) checkBatch(target_, llvm::ArrayRef(candidate_inputs).drop_front(), harness);
      return llvm::json::Value(nullptr);
    }));
    return outcome && outcome->crash_output;
  };
  if (reproduces_crash(*ignored_signatures))
    return triageCase(candidate_inputs[*last_index], discovery_seconds);
  // If only the combined module crashes, return false: the input is then stored as unconfirmed.
  if (candidate_inputs.size() > 1 && reproduces_crash(*ignored_signatures, /*as_batch=*/true))
    return false;
  // Another process may have stored the signature concurrently.
  return reproduces_crash({}) ? true : triageCase(input, discovery_seconds);
}

llvm::Expected<bool> Triage::triageCase(const Program& program, const Signature* signature_filter) {
  return triageFailingCase({program}, signature_filter);
}

std::chrono::seconds Triage::getReductionTimeout() const {
  using namespace std::chrono_literals;
  return std::clamp<std::chrono::seconds>(
      std::chrono::floor<std::chrono::seconds>(deadline_ - std::chrono::steady_clock::now()), 0s,
      1min);
}

llvm::Expected<bool> Triage::triageFailingCase(const FailingCase& initial_case,
                                               const Signature* signature_filter) {
  for (size_t stored_count = 0, round = 0;; ++round) {
    llvm::Expected<std::vector<Signature>> ignored_signatures = store_.loadSignatures();
    if (!ignored_signatures) return ignored_signatures.takeError();
    if (std::exchange(stored_count, ignored_signatures->size()) == ignored_signatures->size() &&
        round > 0)
      return true;
    Harness harness(tested_toolchain_, std::move(*ignored_signatures), getBaselineToolchain());
    RunResult run_result =
        runCase(target_, initial_case.program, harness, /*in_child_process=*/true);
    if (signature_filter != nullptr && signature_filter->key != kCrashKey) {
      run_result.crash_output.reset();
      std::erase_if(run_result.signatures, [&](const Signature& signature) {
        return round > 0 || !signature_filter->matchesIgnoringRegression(signature);
      });
    }
    if (!run_result.crash_output && run_result.signatures.empty()) {
      if (round > 0 || signature_filter != nullptr) return round > 0;
      // Another process may have stored the signature concurrently.
      harness.setIgnoredSignatures({});
      run_result = runCase(target_, initial_case.program, harness, /*in_child_process=*/true);
      return run_result.crash_output || !run_result.signatures.empty();
    }

    if (run_result.crash_output && !tested_toolchain_.isLinked() &&
        hasManyVariants(store_, *run_result.crash_output))
      return true;

    FailingCase failing_case = initial_case;
    failing_case.crash_output = run_result.crash_output;
    if (!failing_case.crash_output) failing_case.setSignature(run_result.signatures.front());
    const double start_seconds = getMonotonicSeconds();
    if (llvm::Error error =
            reduceCaseInput(target_, failing_case, mcpu_, harness, getReductionTimeout()))
      return error;
    // A reduced program may crash the linked LLVM. If so, retry with one process per candidate.
    for (const bool in_child_process : {failing_case.crash_output.has_value(), true}) {
      llvm::Expected<IsolatedResult> outcome =
          runIsolated([&]() -> llvm::Expected<llvm::json::Value> {
            if (llvm::Error error =
                    reduceAndStoreCase(failing_case, harness, in_child_process, start_seconds))
              return error;
            return nullptr;
          });
      if (!outcome) return outcome.takeError();
      if (!outcome->crash_output) break;
      if (in_child_process)
        return llvm::createStringError("triage crashed: " + *outcome->crash_output);
    }
  }
}

llvm::Error Triage::reduceAndStoreCase(const FailingCase& failing_case, Harness& harness,
                                       bool in_child_process, double start_seconds) const {
  const auto run_program = [&](const Program& program) {
    return runCase(target_, program, harness, in_child_process);
  };
  const RunResult initial_result =
      failing_case.crash_output ? RunResult() : run_program(failing_case.program);
  const Signature* reduced_signature =
      findMatchingSignature(initial_result, failing_case.signature);
  if (!failing_case.crash_output && reduced_signature == nullptr) return llvm::Error::success();

  const bool can_break_protocol = failing_case.crash_output ||
                                  failing_case.signature.key == "member-count" ||
                                  failing_case.signature.key == "foreign-instruction";
  const auto still_reproduces = [&](const Program& other) {
    const RunResult run_result = run_program(other);
    if (failing_case.crash_output)
      return run_result.crash_output && extractCrashMessage(*run_result.crash_output) ==
                                            extractCrashMessage(*failing_case.crash_output);
    return (run_result.is_complete || !initial_result.is_complete) &&
           findMatchingSignature(run_result, failing_case.signature) != nullptr;
  };
  Program program = reduceProgram(target_.language, failing_case.program, !can_break_protocol,
                                  still_reproduces, getReductionTimeout());
  // The `pass` fuzzer looks up the crashes to skip by family, so it needs that attribute.
  if (failing_case.crash_output && target_.stage != CompilerStage::WaitPass &&
      reproducesOnEveryFamily(program, tested_toolchain_, still_reproduces))
    program.attributes.erase(std::string(program.options.getFamily().getName()));

  Finding finding = makeCompilerCrashFinding(program, failing_case.crash_output.value_or(""));
  if (!failing_case.crash_output) {
    const CheckResult check_result = target_.checkCase(program, harness);
    const auto match = std::ranges::find_if(check_result.findings, [&](const Finding& other) {
      return other.signature.matchesSignature(failing_case.signature);
    });
    if (match == check_result.findings.end()) return llvm::Error::success();
    finding = *match;
  }
  StoredFinding stored_finding = makeStoredFinding(finding, target_, program);
  if (!failing_case.crash_output && !failing_case.input.empty() &&
      !finding.signature.isRegression() && getReductionTimeout().count() != 0 &&
      findKnownFinding(getAllKnownFindings(), finding.signature, "") == nullptr) {
    Signature general_signature = finding.signature;
    for (const std::string& attribute : findIncidentalAttributes(
             *reduced_signature, failing_case.input,
             [&](Bytes other) { return run_program(target_.decode_input(Input(other))); }))
      general_signature.attributes.erase(attribute);
    stored_finding.signature = general_signature.toString();
  }
  stored_finding.discovery_seconds = failing_case.discovery_seconds;
  stored_finding.reduce_seconds = getMonotonicSeconds() - start_seconds;
  return confirmAndStoreFinding(std::move(finding), std::move(stored_finding), failing_case.input);
}

llvm::Error Triage::confirmAndStoreFinding(Finding finding, StoredFinding stored_finding,
                                           Bytes input) const {
  const Program& program = stored_finding.program;
  Harness harness(stock_toolchain_, {}, getBaselineToolchain());
  const CheckResult result = target_.checkCase(program, harness);
  const auto match =
      std::ranges::find(result.findings, finding.signature.toString(),
                        [](const Finding& other) { return other.signature.toString(); });
  bool is_confirmed = match != result.findings.end();
  if (is_confirmed) finding = *match;
  // A stock llc also aborts on MIR that fails its verifier, which would be a generator bug.
  const llvm::StringRef crash = result.crash ? llvm::StringRef(*result.crash) : "";
  if (finding.level == Level::Crash && result.crash &&
      (!crash.contains("Bad machine code") || crash.contains("After SI insert wait"))) {
    if (finding.signature.key == kCrashKey)
      finding = makeCompilerCrashFinding(program, *result.crash);
    is_confirmed = true;
  }
  stored_finding.copyFindingDetails(finding);
  // Isolated, since another release's dumps may not match the linked LLVM's instruction
  // descriptions.
  llvm::Expected<IsolatedResult> blame_result =
      runIsolated([&] { return toJsonString(findBlamedPass(finding, target_, program)); });
  if (!blame_result) return blame_result.takeError();
  stored_finding.blamed_pass = blame_result->value.getAsString().value_or("");
  if (finding.signature.key == kCrashKey)
    stored_finding.crash_id = computeCrashId(finding.output.text);
  stored_finding.timeline = computeTimeline(finding, program.options);

  for (const std::span<const KnownFinding> known_findings :
       {getAllKnownFindings(), known_findings_}) {
    const KnownFinding* entry =
        findKnownFinding(known_findings, finding.signature, stored_finding.crash_id);
    if (entry == nullptr) continue;

    if (entry->signatures.front().matchesSignature(finding.signature))
      stored_finding.signature = entry->signatures.front().toString();
    if (!stored_finding.bug_name.empty()) continue;
    stored_finding.bug_name = entry->bug_name;
    stored_finding.title = entry->title;
    stored_finding.upstream = entry->upstream;
  }
  if (stored_finding.bug_name.empty())
    stored_finding.bug_name =
        stored_finding.crash_id.empty() ? stored_finding.signature : stored_finding.crash_id;
  stored_finding.compiler_results = collectCompilerResults(stored_finding, is_confirmed);
  compareWithBaseline(stored_finding);
  return is_confirmed
             ? store_.addFinding(std::move(stored_finding), finding, input)
             : writeStoredFinding(store_.getUnconfirmedDirectory(), stored_finding, finding, input);
}

}  // namespace waitfuzz
