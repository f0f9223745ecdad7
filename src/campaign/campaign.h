// Runs fuzz targets under an engine, and continues after findings and crashes.
//
// Each job is a process that starts a target's binary, triages the inputs that the binary submits
// or crashes on, and resumes it with those signatures ignored. All state is in the campaign
// directory.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "llvm/Support/Error.h"

#include "src/campaign/history.h"
#include "src/fuzzer_runtime/statistics.h"
#include "src/support/child_process.h"
#include "src/support/shared_memory.h"
#include "src/triage/known_findings.h"
#include "src/triage/store.h"

namespace waitfuzz {

struct CampaignOptions {
  std::vector<const FuzzTarget*> targets;
  double time_limit_seconds = 0;
  unsigned job_count = 1;
  uint64_t seed = 0;
  std::string output_directory;
  const Target* mcpu = nullptr;
  std::vector<KnownFinding> known_findings;
  bool use_seeds = true;
  // If false, the engine is libFuzzer.
  bool use_afl = false;
};

class Campaign {
 public:
  // Fails if another campaign is using `options.output_directory`.
  static llvm::Expected<std::unique_ptr<Campaign>> startCampaign(CampaignOptions options);

  explicit Campaign(CampaignOptions options);
  Campaign(const Campaign&) = delete;
  Campaign& operator=(const Campaign&) = delete;
  ~Campaign();

  // Waits up to 100 ms for the jobs. Returns false once all of them have exited.
  bool pollJobs();
  // Asks the jobs to exit before the time limit. Untriaged inputs are kept for the next run.
  void requestStop() const { *stop_requested_ = true; }
  bool isStopRequested() const { return *stop_requested_; }
  // Returns whether a job exited with an error. The job has already printed it.
  bool hasFailed() const { return has_failed_; }

  const CampaignOptions& getOptions() const { return options_; }
  const FindingStore& getStore() const { return store_; }
  TargetStatistics& getStatistics(const FuzzTarget& target) const {
    return statistics_->getTargetStatistics(target);
  }
  // Returns the duration of this run.
  double getElapsedSeconds() const;
  // Returns the total duration of all runs in the campaign directory.
  double getTotalSeconds() const { return previous_history_.seconds + getElapsedSeconds(); }
  const History& getHistory() const { return history_; }

  // The reason why the results of `target` are incomplete, so that the exit status must not be 0.
  struct CoverageGap {
    const FuzzTarget* target;
    std::string reason;
  };
  std::vector<CoverageGap> findCoverageGaps() const;
  // Returns the time at which the reduction of findings stops. The jobs are killed soon after.
  std::chrono::steady_clock::time_point getReductionDeadline() const;

  bool isKnownFinding(const StoredFinding& finding) const;
  // Returns the confirmed findings: new before known, then by decreasing severity.
  llvm::Expected<std::vector<StoredFinding>> loadFindings() const;
  // Updates history.json and report.html in the campaign directory.
  llvm::Error saveReport();

 private:
  llvm::Error prepareDirectory();
  llvm::Error startJobs();

  CampaignOptions options_;
  FindingStore store_;
  int lock_fd_ = -1;
  std::map<std::string, StoredFinding> replayed_findings_;
  History previous_history_;
  History history_;
  std::unique_ptr<CampaignStatistics> statistics_;
  SharedMemory<std::atomic<bool>> stop_requested_;
  std::chrono::steady_clock::time_point start_time_;
  std::vector<ChildProcess> jobs_;
  bool has_failed_ = false;
  double last_poll_seconds_ = 0;  // Elapsed time at the last poll before a stop.
};

// Returns the CPU time of this process's terminated children and their descendants.
std::chrono::microseconds getChildrenCpuTime();

}  // namespace waitfuzz
