// The harness gives a property its toolchain and oracles, and collects its results.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include "src/report/finding.h"
#include "src/toolchain/toolchain.h"
#include "src/validate/function_result.h"

namespace waitfuzz {

// The result of checking one input.
struct CheckResult {
  // One for each signature that is not ignored.
  std::vector<Finding> findings;
  // The output of a stock tool that crashed.
  std::optional<std::string> crash;
  // The reason that the check is incomplete. Empty if it is complete.
  std::string unchecked_reason;
  // The check is incomplete because the program text does not parse.
  bool has_parse_error = false;
  // The check is incomplete because the program uses a feature that its GPU lacks.
  bool is_invalid = false;
  // The program uses a feature that the compiler lacks.
  bool is_unsupported = false;
  uint64_t case_count = 0;
  uint64_t unchecked_case_count = 0;
  uint64_t instruction_count = 0;
  uint64_t obligation_count = 0;
  uint64_t unchecked_obligation_count = 0;
  // Cases that were not compiled because they match an ignored crash.
  uint64_t skipped_case_count = 0;
  // Hashes of the states that the input reached. They substitute for code coverage of LLVM.
  std::vector<uint32_t> features;
  // The rules that the input covers, each with its family. Empty unless rule coverage is sampled
  // for the input.
  std::set<std::pair<Rule, const Family*>> covered_rules;

  // Whether all of the program was compiled and checked.
  bool isComplete() const {
    return !crash && unchecked_reason.empty() && skipped_case_count == 0 && !is_unsupported;
  }
};

// Has the lifetime of the fuzzer process, and checks one input at a time.
class Harness {
 public:
  // With a `baseline`, runCheck() marks each failure that the baseline does not reproduce as a
  // regression.
  explicit Harness(Toolchain& toolchain, std::vector<Signature> ignored = {},
                   Toolchain* baseline = nullptr);

  // `check` reports to the harness that it is given, and may be called several times.
  CheckResult runCheck(llvm::function_ref<void(Harness&)> check);

  Toolchain& getToolchain() { return toolchain_; }
  // One bit for each immediate on which the backend has agreed with the reference encoder.
  llvm::BitVector& getVerifiedImmediates(const Target& target, const WaitFormat& format);

  void setIgnoredSignatures(std::vector<Signature> signatures) {
    ignored_signatures_ = std::move(signatures);
  }
  CheckResult& getResult() { return result_; }
  CheckResult takeResult() {
    ++input_count_;
    return std::exchange(result_, {});
  }

  // Computing the rule coverage of an input takes as long as checking it, so it is sampled. The
  // interval is odd because inputs and their batches alternate.
  static constexpr unsigned kRuleCoverageInterval = 7;
  bool isSamplingRuleCoverage() const { return input_count_ % kRuleCoverageInterval == 0; }
  void recordRuleCoverage(Rule rule, const Family& family) {
    if (isSamplingRuleCoverage()) result_.covered_rules.emplace(rule, &family);
  }

  // A known bug can occur thousands of times per second, so `make_finding` runs only if `signature`
  // is new.
  void reportFinding(Signature signature, llvm::function_ref<Finding()> make_finding);
  // Reports each of `findings` with `output`.
  void reportFindings(std::vector<Finding> findings,
                      llvm::function_ref<CompilerOutput()> get_output);
  // Reports that the linked assembler rejects `assembly` with `error`. Only the assembler of the
  // compiler's own release can decide that, so for another release it returns the error.
  llvm::Error reportInvalidAssembly(const std::string& assembly, llvm::Error error,
                                    const Program& program);
  // Records the counts, the covered rules and the first unchecked reason of `function`, but not its
  // findings.
  void recordFunction(const FunctionResult& function);
  // Whether a program with `attributes` matches an ignored crash. If so, counts it as skipped.
  bool skipIfIgnoredCrash(const std::set<std::string>& attributes);
  // Whether the compiler does not support `target`. If so, counts the case as skipped.
  bool skipIfUnsupportedTarget(const Target& target);
  bool hasIgnoredCrashAttribute(std::string_view attribute) const;
  void markUnchecked(const std::string& reason, uint64_t case_count = 1);

  // Records a toolchain failure. With `may_reject`, a diagnostic is the expected result, as for a
  // program that uses a feature that its target lacks. Otherwise it marks the cases as unchecked.
  void recordError(llvm::Error error, bool may_reject = false, uint64_t case_count = 1);
  // Like recordError(), for cases that are not counted yet. Does nothing if `error` is success.
  void countFailedCases(llvm::Error error, uint64_t case_count = 1);
  template <typename T>
  std::optional<T> unwrapResult(llvm::Expected<T> result, bool may_reject = false,
                                uint64_t case_count = 1) {
    if (result) return std::move(*result);
    recordError(result.takeError(), may_reject, case_count);
    return std::nullopt;
  }

  template <typename T>
  std::optional<T> unwrapParseResult(llvm::Expected<T> result) {
    result_.has_parse_error = !result;
    return unwrapResult(std::move(result));
  }

  template <typename... Parts>
  void recordFeature(Parts... parts) {
    uint64_t hash = 0;
    ((hash = (hash + static_cast<uint64_t>(parts) + 1) * 0x9e3779b97f4a7c15, hash ^= hash >> 32),
     ...);
    result_.features.push_back(hash);
  }

 private:
  void findRegressions(llvm::function_ref<void(Harness&)> check);

  Toolchain& toolchain_;
  std::unique_ptr<Harness> baseline_;
  // The signatures of the current input, including ignored ones. Recorded only for a comparison
  // with a baseline.
  std::optional<std::vector<Signature>> failures_;
  std::set<std::string> regressed_signatures_;
  std::vector<Signature> ignored_signatures_;
  llvm::DenseMap<std::pair<const Target*, const WaitFormat*>, llvm::BitVector> verified_immediates_;
  CheckResult result_;
  uint64_t input_count_ = 0;
};

// The first component of each coverage feature.
enum class FeatureKind : uint8_t { Target, Operand, Wait, WaitPosition, Issue, Run, Barrier };

}  // namespace waitfuzz
