#include "src/campaign/campaign.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <unistd.h>

#include <format>
#include <utility>

#include "llvm/Support/Errno.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

#include "src/campaign/engine.h"
#include "src/campaign/html_report.h"
#include "src/campaign/job.h"
#include "src/support/files.h"
#include "src/support/format.h"
#include "src/toolchain/probes.h"
#include "src/toolchain/tools.h"

namespace waitfuzz {

namespace {

// How long after its time limit a campaign continues to reduce findings, and how long until its
// jobs are killed. Inputs that are not triaged by then stay pending for the next run.
constexpr double kReductionGraceSeconds = 4;
constexpr double kTriageGraceSeconds = 12;

}  // namespace

llvm::Expected<std::unique_ptr<Campaign>> Campaign::startCampaign(CampaignOptions options) {
  auto campaign = std::make_unique<Campaign>(std::move(options));
  if (llvm::Error error = campaign->prepareDirectory()) return error;
  if (llvm::Error error = campaign->startJobs()) return error;
  return campaign;
}

Campaign::Campaign(CampaignOptions options)
    : options_(std::move(options)),
      store_(options_.output_directory, listSignaturesSharedWithBaseline()) {}

Campaign::~Campaign() {
  jobs_.clear();
  if (lock_fd_ >= 0) close(lock_fd_);
}

llvm::Error Campaign::prepareDirectory() {
  if (llvm::Error error = Engine::checkInstalled(options_)) return error;
  // With a broken compiler no case would be checked, and each stored finding would appear fixed.
  if (const std::optional<Compiler>& compiler = getSelectedTools().compiler) {
    if (llvm::Error error = compiler->runSmokeTest(/*may_crash=*/true)) return error;
  }
  // With a broken baseline, each crash would be classified as present in the baseline too.
  if (const std::optional<Compiler>& baseline = getSelectedTools().baseline) {
    if (llvm::Error error = baseline->runSmokeTest(/*may_crash=*/false)) return error;
  }
  if (llvm::Error error = createDirectory(store_.getConfirmedDirectory())) return error;
  const std::string lock_path = options_.output_directory + "/lock";
  lock_fd_ = open(lock_path.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666);
  if (lock_fd_ < 0) return llvm::createFileError(lock_path, llvm::errnoAsErrorCode());
  if (flock(lock_fd_, LOCK_EX | LOCK_NB) != 0) {
    return llvm::createStringError("another campaign is running in " + options_.output_directory +
                                   ". Specify a different directory with --out");
  }
  // The compiler may have been rebuilt since the last run.
  const std::string probe_directory = options_.output_directory + "/probes";
  std::ignore = llvm::sys::fs::remove_directories(probe_directory);
  if (getSelectedTools().compiler) {
    if (llvm::Error error = createDirectory(probe_directory)) return error;
    setenv(kProbesVariable, probe_directory.c_str(), /*overwrite=*/1);
  }
  if (llvm::Error error =
          History::loadHistory(options_.output_directory).moveInto(previous_history_)) {
    if (llvm::Error move_error = store_.moveToDamagedDirectory(
            History::getPath(options_.output_directory), std::move(error)))
      return move_error;
  }
  if (llvm::Error error = store_.moveDamagedFindings()) return error;
  history_ = previous_history_;
  // Remove the incomplete findings of a killed run. Their inputs are still pending.
  for (const std::string& parent_directory :
       {store_.getConfirmedDirectory(), store_.getVariantsDirectory(),
        store_.getUnconfirmedDirectory()}) {
    for (const std::string& path : listDirectory(parent_directory)) {
      if (llvm::sys::path::filename(path).starts_with(kTemporaryDirectoryPrefix))
        std::ignore = llvm::sys::fs::remove_directories(path);
    }
  }
  llvm::Expected<CampaignStatistics> campaign_statistics =
      CampaignStatistics::createFile(options_.output_directory);
  if (!campaign_statistics) return campaign_statistics.takeError();
  statistics_ = std::make_unique<CampaignStatistics>(std::move(*campaign_statistics));
  return store_.replayFindings().moveInto(replayed_findings_);
}

llvm::Error Campaign::startJobs() {
  start_time_ = std::chrono::steady_clock::now();
  for (unsigned job_index = 0; job_index < options_.job_count; ++job_index) {
    llvm::Expected<ChildProcess> job = ChildProcess::startProcess([&] {
      // Use a new process group: Ctrl-C would otherwise look like a crash of the running compiler.
      setpgid(0, 0);
      llvm::Error error = runJob(*this, job_index);
      if (!error) return 0;
      llvm::WithColor::error(llvm::errs(), "waitfuzz") << llvm::toString(std::move(error)) << "\n";
      return 2;
    });
    if (!job) return job.takeError();
    jobs_.push_back(std::move(*job));
  }
  return llvm::Error::success();
}

bool Campaign::pollJobs() {
  bool is_any_running = false;
  for (ChildProcess& job : jobs_) {
    const std::optional<int> status =
        job.waitForExit(std::chrono::milliseconds(is_any_running ? 0 : 100));
    is_any_running |= !status;
    has_failed_ |= status.value_or(0) != 0;
  }
  if (has_failed_) requestStop();
  // The time that jobs have to exit after requestStop().
  constexpr double kStopGraceSeconds = 8;
  if (!isStopRequested()) last_poll_seconds_ = getElapsedSeconds();
  if (getElapsedSeconds() < std::min(last_poll_seconds_ + kStopGraceSeconds,
                                     options_.time_limit_seconds + kTriageGraceSeconds))
    return is_any_running;
  jobs_.clear();
  return false;
}

std::chrono::steady_clock::time_point Campaign::getReductionDeadline() const {
  constexpr double kMaxSeconds = 1e9;  // Prevents overflow of the clock's range.
  return start_time_ +
         std::chrono::duration_cast<std::chrono::steady_clock::duration>(
             std::chrono::duration<double>(std::min(options_.time_limit_seconds, kMaxSeconds) +
                                           kReductionGraceSeconds));
}

std::vector<Campaign::CoverageGap> Campaign::findCoverageGaps() const {
  constexpr uint64_t kMaxUncheckedPercent = 5;
  std::vector<CoverageGap> gaps;
  for (const FuzzTarget* target : options_.targets) {
    const TargetStatistics& statistics = getStatistics(*target);
    const uint64_t case_count = statistics.case_count;
    const uint64_t unchecked_count = statistics.unchecked_count;
    const std::string reason = statistics.has_unchecked_reason
                                   ? std::string(": ") + statistics.unchecked_reason.data()
                                   : "";
    if (case_count == 0) {
      gaps.push_back({target, "checked no case" + reason});
    } else if (100 * unchecked_count > kMaxUncheckedPercent * case_count) {
      gaps.push_back({target, std::format("left {} of {} cases unchecked{}", unchecked_count,
                                          case_count, reason)});
    }
    const size_t pending_count =
        statistics.interrupted_bisection_count +
        llvm::count_if(
            listDirectory(std::format("{}/pending/{}", options_.output_directory, target->name)),
            [](const std::string& path) { return !path.ends_with(".part"); });
    if (pending_count != 0) {
      gaps.push_back(
          {target, std::format("has {} untriaged failing input{}. Run the campaign again",
                               pending_count, pending_count == 1 ? "" : "s")});
    }
  }
  return gaps;
}

bool Campaign::isKnownFinding(const StoredFinding& stored_finding) const {
  const auto replayed = replayed_findings_.find(stored_finding.signature);
  const StoredFinding& finding =
      replayed != replayed_findings_.end() ? replayed->second : stored_finding;
  if (getBaselineToolchain() != nullptr && (finding.in_baseline || finding.is_regression))
    return finding.in_baseline;
  return findKnownFinding(options_.known_findings, finding.getParsedSignature(),
                          finding.crash_id) != nullptr;
}

llvm::Expected<std::vector<StoredFinding>> Campaign::loadFindings() const {
  llvm::Expected<std::vector<StoredFinding>> stored_findings =
      loadStoredFindings(store_.getConfirmedDirectory());
  if (!stored_findings) return stored_findings;
  std::ranges::sort(*stored_findings, {}, [&](const StoredFinding& stored_finding) {
    return std::tuple(isKnownFinding(stored_finding), stored_finding.level,
                      stored_finding.discovery_seconds, stored_finding.signature);
  });
  return stored_findings;
}

llvm::Error Campaign::saveReport() {
  history_.updateTotals(previous_history_, *statistics_, getElapsedSeconds());
  if (llvm::Error error = history_.saveHistory(options_.output_directory)) return error;
  llvm::Expected<std::vector<StoredFinding>> stored_findings = loadFindings();
  if (!stored_findings) return stored_findings.takeError();
  return writeFile(options_.output_directory + "/" + kHtmlReportFile,
                   renderHtmlReport(*this, *stored_findings));
}

double Campaign::getElapsedSeconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_time_).count();
}

std::chrono::microseconds getChildrenCpuTime() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return std::chrono::seconds(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         std::chrono::microseconds(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

}  // namespace waitfuzz
