#include "src/fuzzer_runtime/worker.h"

#include <malloc.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <set>
#include <thread>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/xxhash.h"

#include "src/fuzz_targets/batch.h"
#include "src/fuzzer_runtime/crash_report.h"
#include "src/fuzzer_runtime/feedback.h"
#include "src/fuzzer_runtime/statistics.h"
#include "src/support/files.h"
#include "src/toolchain/tools.h"
#include "src/triage/finding_text.h"
#include "src/triage/known_findings.h"
#include "src/triage/store.h"

namespace waitfuzz {
namespace {

constexpr const char* kKnownVariable = "WAITFUZZ_KNOWN";

size_t max_input_size = 0;

uint64_t hashInput(Bytes input) { return llvm::xxh3_64bits({input.data(), input.size()}); }

class Worker {
 public:
  Worker()
      : toolchain_(selectToolchain()),
        harness_(toolchain_, loadIgnoredSignatures(), getBaselineToolchain()) {
    // Each case frees megabytes. Retain them, to avoid page faults in the next case.
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    abortOnFatalErrors();
    if (const char* mcpu = std::getenv(kMcpuVariable)) {
      mcpu_ = findTarget(mcpu);
      if (mcpu_ == nullptr) exit_on_error_(llvm::createStringError("unknown GPU %s", mcpu));
    }
    if (const char* seed_text = std::getenv(kBatchSeedVariable))
      llvm::to_integer(seed_text, batch_seed_.emplace());
    if (campaign_directory_ != nullptr)
      statistics_ = exit_on_error_(CampaignStatistics::openFile(campaign_directory_));
  }

  bool runInput(const FuzzTarget& target, Bytes raw_input) {
    if (is_under_afl_ && campaign_directory_ != nullptr) reloadSignatures();
    const std::vector<uint8_t> input = overrideTarget(raw_input, mcpu_);
    const auto [result, failing_input] = checkInput(target, input);
    // The first feature is the GPU. It is always reported, or the engine's corpus would stay empty.
    for (const uint32_t feature :
         llvm::ArrayRef(result.features).take_front(is_guided_ ? SIZE_MAX : 1))
      getFeatureCounter(feature) = 1;
    const Bytes bytes = failing_input.empty() ? input : failing_input;
    recordResult(target, result, bytes);
    if (batch_seed_ && target.batch_input_count != 0) {
      const BatchResult batch_result =
          checkBatchInputs(target, deriveBatchInputs(target, input, *batch_seed_, mcpu_));
      recordResult(target, batch_result.result, batch_result.input);
    }
    if (campaign_directory_ != nullptr) return true;
    const auto failing_finding = std::ranges::find_if(result.findings, [](const Finding& finding) {
      return isFailingLevel(finding.level, /*strict=*/false);
    });
    if (failing_finding == result.findings.end() && !result.crash) return true;
    printCrashReport(target,
                     failing_finding != result.findings.end()
                         ? *failing_finding
                         : makeCompilerCrashFinding(target.decode_input(Input(bytes)),
                                                    result.crash.value_or("")),
                     bytes, mcpu_, harness_);
    return false;
  }

 private:
  void recordResult(const FuzzTarget& target, const CheckResult& result, Bytes input) {
    if (statistics_) statistics_->getTargetStatistics(target).addResult(result);
    constexpr size_t kMaxReasons = 20;
    if (!result.unchecked_reason.empty() && printed_reasons_.size() < kMaxReasons &&
        printed_reasons_.insert(result.unchecked_reason).second) {
      llvm::errs() << "waitfuzz: unchecked: " << result.unchecked_reason << "\n";
    }
    if (campaign_directory_ != nullptr && (result.crash || !result.findings.empty()))
      submitForTriage(input);
    clearBisectionMarker();
  }

  // While the marker file exists, the campaign lets this fuzzer exceed its time slice.
  BatchResult checkBatchInputs(const FuzzTarget& target, const BatchInputs& batch_inputs) {
    return checkBatch(target, batch_inputs, harness_, [&] {
      if (campaign_directory_ == nullptr) return;
      bisection_marker_ = getPendingPrefix() + kBisectionMarker;
      exit_on_error_(writeFile(bisection_marker_, ""));
    });
  }

  void clearBisectionMarker() {
    if (!bisection_marker_.empty())
      std::ignore = llvm::sys::fs::remove(std::exchange(bisection_marker_, ""));
  }

  static std::string getPendingPrefix() {
    return llvm::StringRef(std::getenv(kPendingVariable)).str();
  }

  BatchResult checkInput(const FuzzTarget& target, Bytes input) {
    // AFL++ saves a crash only if its coverage is new, and an LLVM crash records no features.
    uint8_t& counter = getFeatureCounter(is_under_afl_ ? hashInput(input) : 0);
    const uint8_t previous_count = std::exchange(counter, 1);
    BatchResult outcome = usesExternalBatches(target, toolchain_)
                              ? checkBatchInputs(target, makeExternalBatch(target, input))
                              : BatchResult{target.checkCase(input, harness_)};
    counter = previous_count;
    return outcome;
  }

  // Blocks while the campaign triages `input`, since a restart would rerun the whole corpus.
  void submitForTriage(Bytes input) {
    submitted_path_ =
        getPendingPrefix() + "hit-" + llvm::utohexstr(hashInput(input), /*LowerCase=*/true);
    exit_on_error_(
        writeFile(submitted_path_, llvm::toStringRef(llvm::ArrayRef(input.data(), input.size()))));
    clearBisectionMarker();
    // The engine must not detect this wait as a hang. afl-fuzz measures time in its own process, so
    // the campaign pauses it instead.
    if (is_under_afl_) return;
    itimerval saved_timer{};
    const itimerval disabled_timer{};
    setitimer(ITIMER_REAL, &disabled_timer, &saved_timer);
    while (llvm::sys::fs::exists(submitted_path_))
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    reloadSignatures();
    saved_timer.it_value = saved_timer.it_interval;
    setitimer(ITIMER_REAL, &saved_timer, nullptr);
  }

  // Reloads the ignored signatures from the campaign's store after triage, and in a new process:
  // after a crash, AFL++ forks this process from its initial state.
  void reloadSignatures() {
    const bool is_triaged = !submitted_path_.empty() && !llvm::sys::fs::exists(submitted_path_);
    if (is_triaged) submitted_path_.clear();
    const pid_t pid = getpid();
    if (std::exchange(pid_, pid) != pid || is_triaged)
      harness_.setIgnoredSignatures(loadIgnoredSignatures());
  }

  Toolchain& selectToolchain() const {
    exit_on_error_(selectToolsFromEnvironment());
    return getTestedToolchain();
  }

  std::vector<Signature> loadIgnoredSignatures() const {
    if (campaign_directory_ != nullptr)
      return exit_on_error_(
          FindingStore(campaign_directory_, listSignaturesSharedWithBaseline()).loadSignatures());
    const char* known_path = std::getenv(kKnownVariable);
    return known_path != nullptr ? collectSignatures(exit_on_error_(readKnownFindings(known_path)))
                                 : getBuiltinKnownSignatures();
  }

  const llvm::ExitOnError exit_on_error_{"waitfuzz: error: ", 2};
  const char* campaign_directory_ = std::getenv(kCampaignVariable);
  const bool is_guided_ = std::getenv(kUnguidedVariable) == nullptr;
  const bool is_under_afl_ = isUnderAfl();
  pid_t pid_ = getpid();
  Toolchain& toolchain_;
  Harness harness_;
  const Target* mcpu_ = nullptr;
  std::optional<uint32_t> batch_seed_;
  std::optional<CampaignStatistics> statistics_;
  std::set<std::string> printed_reasons_;
  std::string submitted_path_;
  std::string bisection_marker_;
};

}  // namespace

bool fuzzOneInput(const FuzzTarget& target, const uint8_t* data, size_t size) {
  static Worker worker;
  max_input_size = target.getMaxInputSize();
  return worker.runInput(target, {data, size});
}

size_t getMaxInputSize() { return max_input_size; }

}  // namespace waitfuzz
