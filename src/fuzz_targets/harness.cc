#include "src/fuzz_targets/harness.h"

#include <algorithm>
#include <map>

namespace waitfuzz {

Harness::Harness(Toolchain& toolchain, std::vector<Signature> ignored, Toolchain* baseline)
    : toolchain_(toolchain),
      baseline_(baseline != nullptr ? std::make_unique<Harness>(*baseline) : nullptr),
      ignored_signatures_(std::move(ignored)) {}

CheckResult Harness::runCheck(llvm::function_ref<void(Harness&)> check) {
  if (baseline_) failures_.emplace();
  check(*this);
  if (baseline_ && !failures_->empty()) findRegressions(check);
  return takeResult();
}

// The outputs of two compilers differ, so failures are compared by their count for each property.
void Harness::findRegressions(llvm::function_ref<void(Harness&)> check) {
  baseline_->ignored_signatures_ = ignored_signatures_;
  baseline_->failures_.emplace();
  check(*baseline_);
  const CheckResult baseline_result = baseline_->takeResult();
  if (baseline_result.crash || baseline_result.is_unsupported ||
      baseline_result.skipped_case_count > result_.skipped_case_count ||
      baseline_result.unchecked_case_count > result_.unchecked_case_count)
    return;
  std::map<std::string, int> excess_by_key;
  std::map<std::string, int> excess_by_signature;
  for (const auto& [signatures, delta] :
       {std::pair(&*failures_, 1), std::pair(&*baseline_->failures_, -1)}) {
    for (const Signature& failure : *signatures) {
      excess_by_key[failure.key] += delta;
      excess_by_signature[failure.toString()] += delta;
    }
  }
  bool has_new_regression = false;
  std::vector<Signature> failures = *std::exchange(failures_, std::nullopt);
  for (Signature& failure : failures) {
    if (excess_by_key[failure.key] <= 0 || excess_by_signature[failure.toString()] <= 0) continue;
    regressed_signatures_.insert(failure.toString());
    failure.attributes.insert(kRegression);
    has_new_regression |= !hasMatchingSignature(ignored_signatures_, failure);
  }
  std::erase_if(result_.findings, [&](const Finding& finding) {
    return regressed_signatures_.contains(finding.signature.toString());
  });
  // No finding was built for an ignored failure, so the input is checked again.
  if (has_new_regression) {
    result_ = {};
    check(*this);
  }
  regressed_signatures_.clear();
}

llvm::BitVector& Harness::getVerifiedImmediates(const Target& target, const WaitFormat& format) {
  return verified_immediates_.try_emplace({&target, &format}, 1U << 16).first->second;
}

void Harness::reportFinding(Signature signature, llvm::function_ref<Finding()> make_finding) {
  if (failures_) failures_->push_back(signature);
  if (!regressed_signatures_.empty() && regressed_signatures_.contains(signature.toString()))
    signature.attributes.insert(kRegression);
  const auto has_same_signature = [&](const Finding& finding) {
    return finding.signature.key == signature.key &&
           finding.signature.attributes == signature.attributes;
  };
  if (hasMatchingSignature(ignored_signatures_, signature) ||
      std::ranges::any_of(result_.findings, has_same_signature))
    return;
  result_.findings.push_back(make_finding());
  result_.findings.back().signature = std::move(signature);
}

void Harness::reportFindings(std::vector<Finding> findings,
                             llvm::function_ref<CompilerOutput()> get_output) {
  for (Finding& finding : findings) {
    reportFinding(std::move(finding.signature), [&] {
      finding.output = get_output();
      return std::move(finding);
    });
  }
}

llvm::Error Harness::reportInvalidAssembly(const std::string& assembly, llvm::Error error,
                                           const Program& program) {
  const std::string message =
      "the assembler rejects the output:\n" + llvm::toString(std::move(error));
  if (toolchain_.getRelease() != kLinkedRelease) return llvm::createStringError(message);
  reportFinding({"invalid-assembly", program.attributes}, [&] {
    return Finding{.rule = Rule::GenValid,
                   .violation = makeOutputNote(0, message),
                   .output = {Language::Assembly, assembly}};
  });
  return llvm::Error::success();
}

void Harness::recordFunction(const FunctionResult& function) {
  result_.instruction_count += function.instruction_count;
  result_.obligation_count += function.checked_obligation_count + function.unchecked_reasons.size();
  result_.unchecked_obligation_count += function.unchecked_reasons.size();
  for (const Rule rule : function.covered_rules) recordRuleCoverage(rule, *function.code.family);
  if (!function.unchecked_reasons.empty()) markUnchecked(function.unchecked_reasons.front());
}

bool Harness::skipIfIgnoredCrash(const std::set<std::string>& attributes) {
  if (!hasMatchingSignature(ignored_signatures_, {kCrashKey, attributes})) return false;
  ++result_.skipped_case_count;
  return true;
}

bool Harness::skipIfUnsupportedTarget(const Target& target) {
  if (toolchain_.isTargetSupported(target)) return false;
  ++result_.skipped_case_count;
  return true;
}

bool Harness::hasIgnoredCrashAttribute(std::string_view attribute) const {
  return std::ranges::any_of(ignored_signatures_, [&](const Signature& signature) {
    return signature.key == kCrashKey && signature.attributes.contains(std::string(attribute));
  });
}

void Harness::markUnchecked(const std::string& reason, uint64_t case_count) {
  result_.unchecked_case_count += case_count;
  if (result_.unchecked_reason.empty()) result_.unchecked_reason = llvm::StringRef(reason).trim();
}

void Harness::countFailedCases(llvm::Error error, uint64_t case_count) {
  if (!error) return;
  result_.case_count += case_count;
  recordError(std::move(error), /*may_reject=*/false, case_count);
}

void Harness::recordError(llvm::Error error, bool may_reject, uint64_t case_count) {
  const bool crashed = error.isA<CompilerCrash>();
  result_.has_parse_error |= error.isA<UnreadableProgram>();
  result_.is_invalid |= error.isA<InvalidProgram>();
  result_.is_unsupported |= error.isA<UnsupportedProgram>();
  std::string message = llvm::toString(std::move(error));
  if (crashed) {
    result_.crash = std::move(message);
  } else if (!may_reject) {
    markUnchecked(message, case_count);
  }
}

}  // namespace waitfuzz
