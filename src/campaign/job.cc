#include "src/campaign/job.h"

#include <fcntl.h>
#include <unistd.h>

#include <cmath>
#include <cstdlib>
#include <random>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include "src/campaign/engine.h"
#include "src/campaign/schedule.h"
#include "src/support/files.h"
#include "src/support/format.h"
#include "src/support/process.h"
#include "src/toolchain/tools.h"
#include "src/triage/triage.h"

namespace waitfuzz {
namespace {

// Each round runs every target. Rounds get longer, since the first findings appear quickly, and a
// restarted fuzzer first reruns its whole corpus.
constexpr double kFirstRoundSeconds = 40;
constexpr double kMaxRoundSeconds = 900;

class Job {
 public:
  Job(const Campaign& campaign, unsigned job_index)
      : campaign_(campaign),
        options_(campaign.getOptions()),
        job_index_(job_index),
        random_(options_.seed + (uint64_t{job_index} << 48)) {}

  llvm::Error runRounds() {
    // Job 0 triages the inputs that any job of an earlier run left pending.
    for (const FuzzTarget* target : options_.targets) {
      if (job_index_ != 0) break;
      if (llvm::Error error = triagePendingInputs(*target, "").takeError()) return error;
    }
    double round_start = 0;
    for (double round_seconds = kFirstRoundSeconds;
         round_start == 0 || !isTimeExpired(options_.time_limit_seconds);
         round_seconds = std::min(3 * round_seconds, kMaxRoundSeconds)) {
      const double remaining_seconds = options_.time_limit_seconds - round_start;
      const double round_duration =
          remaining_seconds < 2 * round_seconds ? remaining_seconds : round_seconds;
      for (const TimeSlice& slice :
           computeTimeSlices(options_.targets, job_index_, options_.job_count)) {
        if (llvm::Error error =
                runSlice(*slice.target, round_start + slice.end_fraction * round_duration))
          return error;
      }
      round_start += round_duration;
    }
    return llvm::Error::success();
  }

 private:
  bool isTimeExpired(double deadline_seconds) const {
    return campaign_.isStopRequested() || campaign_.getElapsedSeconds() >= deadline_seconds;
  }

  // Triage for an earlier target may have consumed the time slice of `target`, so the slice is
  // extended until the first case is checked, by at most kFirstCaseSeconds.
  bool isSliceExpired(const FuzzTarget& target, double deadline_seconds) const {
    constexpr double kFirstCaseSeconds = 3;
    const TargetStatistics& statistics = campaign_.getStatistics(target);
    return isTimeExpired(
        statistics.case_count != 0
            ? deadline_seconds
            : std::max(deadline_seconds, slice_start_seconds_ + kFirstCaseSeconds));
  }

  std::string getTargetDirectory(const char* subdirectory, const FuzzTarget& target) const {
    return std::format("{}/{}/{}", options_.output_directory, subdirectory, target.name);
  }

  std::string getPendingPrefix(const FuzzTarget& target) const {
    return getTargetDirectory("pending", target) + "/" + name_prefix_;
  }

  std::string getBisectionMarker(const FuzzTarget& target) const {
    return getPendingPrefix(target) + kBisectionMarker;
  }

  // Stopping the fuzzer during a bisection would lose a failing case that it has already detected.
  bool canFinishBisection(const FuzzTarget& target) const {
    constexpr double kBisectionGraceSeconds = 6;
    return !isTimeExpired(options_.time_limit_seconds + kBisectionGraceSeconds) &&
           llvm::sys::fs::exists(getBisectionMarker(target));
  }

  llvm::Error runSlice(const FuzzTarget& target, double deadline_seconds) {
    for (const char* subdirectory : {"corpus", "pending", "logs"}) {
      if (llvm::Error error = createDirectory(getTargetDirectory(subdirectory, target)))
        return error;
    }
    const std::string log_path =
        std::format("{}/{}.log", getTargetDirectory("logs", target), job_index_);
    const std::unique_ptr<Engine> engine = Engine::createEngine(
        {options_, target, getTargetDirectory("corpus", target), getPendingPrefix(target),
         std::format("{}/{}", getTargetDirectory("afl", target), job_index_)});
    slice_start_seconds_ = campaign_.getElapsedSeconds();
    while (!isSliceExpired(target, deadline_seconds)) {
      llvm::Expected<bool> has_exited = runFuzzer(*engine, target, log_path, deadline_seconds);
      if (!has_exited) return has_exited.takeError();
      llvm::Expected<size_t> input_count = triagePendingInputs(target, name_prefix_);
      if (!input_count) return input_count.takeError();
      if (*has_exited && *input_count == 0 && !campaign_.isStopRequested()) {
        return llvm::createStringError("the fuzzer of " + std::string(target.name) +
                                       " exited without writing an input. See " + log_path);
      }
    }
    return llvm::Error::success();
  }

  // Returns whether the fuzzer exited before it was stopped.
  llvm::Expected<bool> runFuzzer(Engine& engine, const FuzzTarget& target,
                                 const std::string& log_path, double deadline_seconds) {
    llvm::Expected<Command> command = engine.prepareCommand(random_() % 0x7fffffff + 1);
    if (!command) return command.takeError();
    std::chrono::microseconds excluded_cpu_time = getChildrenCpuTime();
    bool has_exited = false;
    {
      llvm::Expected<ChildProcess> fuzzer = ChildProcess::startProcess(
          [&] { return execFuzzer(engine, *command, target, log_path); });
      if (!fuzzer) return fuzzer.takeError();
      const auto triage_submitted_inputs = [&]() -> llvm::Error {
        if (llvm::Error error = engine.collectInputs()) return error;
        if (listPendingInputs(target, name_prefix_ + "hit-").empty()) return llvm::Error::success();
        const std::chrono::microseconds triage_start_cpu_time = getChildrenCpuTime();
        engine.setPaused(*fuzzer, true);
        llvm::Error error = triagePendingInputs(target, name_prefix_ + "hit-").takeError();
        engine.setPaused(*fuzzer, false);
        excluded_cpu_time += getChildrenCpuTime() - triage_start_cpu_time;
        return error;
      };
      llvm::Error error = llvm::Error::success();
      while (!error && !has_exited &&
             (!isSliceExpired(target, deadline_seconds) || canFinishBisection(target))) {
        has_exited = fuzzer->waitForExit(std::chrono::milliseconds(20)).has_value();
        if (!has_exited) error = triage_submitted_inputs();
      }
      error = llvm::joinErrors(std::move(error), engine.stopFuzzer(*fuzzer));
      if (error) return error;
    }
    if (!llvm::sys::fs::remove(getBisectionMarker(target), /*IgnoreNonExisting=*/false) &&
        !has_exited && !campaign_.isStopRequested())
      ++campaign_.getStatistics(target).interrupted_bisection_count;
    campaign_.getStatistics(target).cpu_microseconds +=
        (getChildrenCpuTime() - excluded_cpu_time).count();
    return has_exited;
  }

  int execFuzzer(const Engine& engine, const Command& command, const FuzzTarget& target,
                 const std::string& log_path) const {
    const int log_fd = creat(log_path.c_str(), 0666);
    dup2(log_fd, STDOUT_FILENO);
    dup2(log_fd, STDERR_FILENO);
    setenv(kCampaignVariable, options_.output_directory.c_str(), /*overwrite=*/1);
    setenv(kPendingVariable, getPendingPrefix(target).c_str(),
           /*overwrite=*/1);
    unsetenv(kMcpuVariable);
    if (options_.mcpu != nullptr) {
      setenv(kMcpuVariable, std::string(options_.mcpu->name).c_str(), /*overwrite=*/1);
    }
    // Symbolizing the stack at each finding would take longer than its triage.
    for (const char* name : {"ASAN_OPTIONS", "UBSAN_OPTIONS"}) setenv(name, "symbolize=0", 0);
    engine.configureProcess();
    executeCommand(command);
    return 127;
  }

  // Returns the pending inputs whose names start with `name_prefix`, or those of earlier runs if
  // `name_prefix` is empty.
  std::vector<std::string> listPendingInputs(const FuzzTarget& target,
                                             const std::string& name_prefix) const {
    const std::string current_run_prefix = std::format("{}-", getppid());
    std::vector<std::string> files = listDirectory(getTargetDirectory("pending", target));
    std::erase_if(files, [&](const std::string& file) {
      const llvm::StringRef name = llvm::sys::path::filename(file);
      return name.ends_with(".part") || (name_prefix.empty() ? name.starts_with(current_run_prefix)
                                                             : !name.starts_with(name_prefix));
    });
    return files;
  }

  // Returns the number of inputs that were triaged.
  llvm::Expected<size_t> triagePendingInputs(const FuzzTarget& target,
                                             const std::string& name_prefix) {
    const FindingStore& store = campaign_.getStore();
    Triage triage(target, store, options_.known_findings, options_.mcpu, getTestedToolchain(),
                  getStockToolchain());
    triage.setDeadline(campaign_.getReductionDeadline());
    size_t input_count = 0;
    for (const std::string& file : listPendingInputs(target, name_prefix)) {
      const llvm::StringRef name = llvm::sys::path::filename(file);
      if (campaign_.isStopRequested()) break;
      ++input_count;
      llvm::Expected<std::string> input = readFile(file);
      if (!input) return input.takeError();
      const Bytes bytes = llvm::arrayRefFromStringRef(*input);
      uint32_t batch_seed = 0;
      const bool crashed_fuzzer =
          !name.split(kBatchSeedMarker).second.consumeInteger(10, batch_seed);
      llvm::Expected<bool> reproduces =
          crashed_fuzzer ? triage.triageCrash(bytes, batch_seed, campaign_.getTotalSeconds())
                         : triage.triageCase(bytes, campaign_.getTotalSeconds());
      if (!reproduces) return reproduces.takeError();
      if (*reproduces) {
        std::ignore = llvm::sys::fs::remove(file);
        continue;
      }
      // The input stopped the fuzzer, but does not reproduce in a new process.
      const std::string unconfirmed_path =
          std::format("{}/{}-{}", store.getUnconfirmedDirectory(), target.name, name);
      if (llvm::Error error = createDirectory(store.getUnconfirmedDirectory())) return error;
      if (llvm::Error error = moveFile(file, unconfirmed_path)) return error;
    }
    return input_count;
  }

  const Campaign& campaign_;
  const CampaignOptions& options_;
  unsigned job_index_;
  std::mt19937_64 random_;
  double slice_start_seconds_ = 0;
  // The name prefix of the files that this job's fuzzer writes in this run.
  const std::string name_prefix_ = std::format("{}-{}-", getppid(), job_index_);
};

}  // namespace

llvm::Error runJob(const Campaign& campaign, unsigned job_index) {
  return Job(campaign, job_index).runRounds();
}

}  // namespace waitfuzz
