#include "src/fuzzer_runtime/crash_report.h"

#include <cstdlib>

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/xxhash.h"

#include "src/fuzzer_runtime/feedback.h"
#include "src/triage/crash.h"
#include "src/triage/finding_text.h"

namespace waitfuzz {
namespace {

// OSS-Fuzz has a timeout of 25 seconds per input.
constexpr std::chrono::seconds kReductionTimeout{8};

// Every finding aborts with the same stack trace. ClusterFuzz uses an assertion's text as the first
// frame, and never groups two different crash states that contain a FuzzerHash. It masks long
// numbers and truncates the line to 80 characters, so the hash comes first and consists of letters.
void printCrashState(llvm::StringRef crash_state) {
  llvm::errs() << "ASSERTION FAILED: FuzzerHash=";
  uint64_t hash = llvm::xxh3_64bits(crash_state);
  for (int i = 0; i < 8; ++i, hash /= 20) llvm::errs() << char('g' + hash % 20);
  llvm::errs() << " " << crash_state << "\n";
}

}  // namespace

void printCrashReport(const FuzzTarget& target, Finding finding, Bytes input, const Target* mcpu,
                      Harness& harness) {
  FailingCase failing_case{.program = target.decode_input(Input(input)),
                           .input = {input.begin(), input.end()}};
  const bool is_crash = finding.signature.key == kCrashKey;
  // An unreduced case's signature has incidental attributes, so one bug would be reported as many.
  // Under afl-fuzz the reduction is skipped, since it would be detected as a hang.
  if (!is_crash && !isUnderAfl()) {
    failing_case.setSignature(finding.signature);
    llvm::consumeError(reduceCaseInput(target, failing_case, mcpu, harness, kReductionTimeout));
    for (Finding& reduced_finding : target.checkCase(failing_case.input, harness).findings) {
      if (reduced_finding.signature.matchesSignature(failing_case.signature))
        finding = std::move(reduced_finding);
    }
  }
  llvm::errs() << "waitfuzz: " << getName(finding.level) << ": " << finding.signature.toString()
               << "\n"
               << formatFinding(finding, target, failing_case.program)
               << "next: waitfuzz reduce --target " << target.name << " CRASH_FILE\n";
  printCrashState(is_crash ? computeCrashId(finding.output.text) : finding.signature.toString());
}

void abortOnFatalErrors() {
  llvm::install_fatal_error_handler([](void*, const char* reason, bool) {
    const std::string output = std::string("LLVM ERROR: ") + reason + "\n";
    llvm::errs() << output;
    printCrashState(extractCrashMessage(output));
    std::abort();
  });
}

}  // namespace waitfuzz
