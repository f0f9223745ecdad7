#include <algorithm>
#include <csignal>
#include <random>
#include <tuple>

#include "llvm/Support/Path.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/raw_ostream.h"

#include "src/campaign/campaign.h"
#include "src/campaign/campaign_report.h"
#include "src/cli/subcommand.h"
#include "src/support/files.h"
#include "src/support/format.h"
#include "src/toolchain/tools.h"
#include "src/triage/known_findings.h"

namespace waitfuzz {
namespace {

volatile std::sig_atomic_t interrupt_received = 0;

// Restores the default handler, so a second signal terminates the program immediately.
void handleSignal(int signal_number) {
  interrupt_received = 1;
  std::ignore = std::signal(signal_number, SIG_DFL);
}

class FuzzCommand : public Subcommand {
 public:
  FuzzCommand() : Subcommand("fuzz", "Run a campaign against LLVM and MLIR") {}

  const char* getExamples() const override {
    return "  waitfuzz fuzz\n"
           "  waitfuzz fuzz pass codegen --mcpu gfx942 --time 600\n"
           "  waitfuzz fuzz --compiler build/bin/llc --baseline-compiler llc-22\n";
  }

  llvm::Expected<ExitStatus> runCommand() override {
    llvm::Expected<CampaignOptions> options = readOptions();
    if (!options) return options.takeError();
    llvm::Expected<std::unique_ptr<Campaign>> campaign_or_error = Campaign::startCampaign(*options);
    if (!campaign_or_error) return campaign_or_error.takeError();
    Campaign& campaign = **campaign_or_error;
    llvm::errs() << std::format("Fuzzing for {:.0f} s with --jobs {} --seed {} in {}\n",
                                options->time_limit_seconds, options->job_count, options->seed,
                                options->output_directory);
    for (const int signal_number : {SIGINT, SIGTERM})
      std::ignore = std::signal(signal_number, handleSignal);
    constexpr double kSaveIntervalSeconds = 2;
    double next_save_seconds = 0;
    for (CampaignProgressPrinter progress(campaign); campaign.pollJobs();
         progress.printProgress()) {
      if (interrupt_received != 0) campaign.requestStop();
      if (campaign.getElapsedSeconds() < next_save_seconds) continue;
      next_save_seconds = campaign.getElapsedSeconds() + kSaveIntervalSeconds;
      if (llvm::Error error = campaign.saveReport()) return error;
    }
    if (llvm::Error error = campaign.saveReport()) return error;
    llvm::Expected<std::vector<StoredFinding>> stored_findings = campaign.loadFindings();
    if (!stored_findings) return stored_findings.takeError();
    // Print the most severe findings last, so that they stay visible in a terminal.
    std::ranges::reverse(*stored_findings);
    (format_.isJson() ? printCampaignJsonReport : printCampaignReport)(campaign, *stored_findings);
    if (campaign.hasFailed()) return llvm::createStringError("a job of the campaign failed");
    const bool has_failing_finding =
        std::ranges::any_of(*stored_findings, [&](const StoredFinding& stored_finding) {
          return isFailingLevel(stored_finding.level, strict_) &&
                 !campaign.isKnownFinding(stored_finding);
        });
    if (has_failing_finding) return ExitStatus::Failing;
    return campaign.findCoverageGaps().empty() ? ExitStatus::Clean : ExitStatus::Unchecked;
  }

 private:
  llvm::Expected<CampaignOptions> readOptions() {
    if (llvm::Error error = tools_.applySelection()) return error;
    CampaignOptions options{.time_limit_seconds = time_limit_,
                            .job_count = jobs_,
                            .seed = seed_,
                            .known_findings = getBuiltinKnownFindings()};
    if (llvm::Error error = findFuzzTargets(*&targets_).moveInto(options.targets)) return error;
    if (llvm::Error error = mcpu_.findSelectedTarget().moveInto(options.mcpu)) return error;
    if (const std::optional<Compiler>& compiler = getSelectedTools().compiler;
        compiler && !compiler->canReadMir() &&
        std::erase_if(options.targets, [](const FuzzTarget* target) {
          return target->stage == CompilerStage::WaitPass;
        }) != 0) {
      if (options.targets.empty())
        return llvm::createStringError("`pass` needs an llc: clang cannot read MIR");
      llvm::errs() << "Skipping `pass`: clang cannot read MIR\n";
    }
    if (options.mcpu != nullptr && !getTestedToolchain().isTargetSupported(*options.mcpu))
      return llvm::createStringError("the compiler does not support " + mcpu_);
    if (!std::isfinite(options.time_limit_seconds) || options.time_limit_seconds <= 0) {
      return llvm::createStringError("--time takes a number of seconds above 0");
    }
    if (llvm::Error error = jobs_.validateRange()) return error;
    const std::string engine = llvm::StringRef(engine_).lower();
    options.use_afl = engine == "afl" || engine == "afl++";
    if (!options.use_afl && engine != "libfuzzer")
      return llvm::createStringError("--engine takes libfuzzer or afl");
    if (seed_.getNumOccurrences() == 0) options.seed = std::random_device()();
    if (known_file_.getNumOccurrences() != 0) {
      if (llvm::Error error = readKnownFindings(known_file_).moveInto(options.known_findings))
        return error;
    }
    if (output_directory_.empty())
      return llvm::createStringError("--out requires a directory name");
    // Use an absolute path, since libFuzzer would parse a leading dash as a flag.
    llvm::SmallString<128> output_directory(output_directory_);
    std::ignore = llvm::sys::fs::make_absolute(output_directory);
    llvm::sys::path::remove_dots(output_directory);
    options.output_directory = std::string(output_directory);

    options.use_seeds = !no_seeds_;
    return options;
  }

  cl::list<std::string> targets_{cl::Positional, cl::sub(*this),
                                 cl::desc("[counters|wait_ops|barriers|pass|codegen...]")};
  cl::opt<double> time_limit_{"time", cl::sub(*this), cl::init(60), cl::value_desc("seconds"),
                              cl::desc("How long to run (60)")};
  JobsOption jobs_{*this, "Fuzzers to run at once (one for each core)"};
  cl::opt<uint64_t> seed_{"seed", cl::sub(*this), cl::value_desc("n"),
                          cl::desc("The random seed (a new one each time)")};
  cl::opt<std::string> output_directory_{
      "out", cl::sub(*this), cl::init("waitfuzz-out"), cl::value_desc("directory"),
      cl::desc("The campaign directory to create or resume (waitfuzz-out)")};
  cl::opt<std::string> engine_{"engine", cl::sub(*this), cl::init("libfuzzer"),
                               cl::value_desc("libfuzzer|afl"),
                               cl::desc("The fuzzing engine (libfuzzer)")};
  McpuOption mcpu_{*this, "Fuzz only this GPU (all of them)"};
  cl::opt<bool> no_seeds_{"no-seeds", cl::sub(*this), cl::desc("Do not use the built-in seeds")};
  cl::opt<std::string> known_file_{"known", cl::sub(*this), cl::value_desc("file"),
                                   cl::desc("The known findings, instead of the built-in list")};
  ToolOptions tools_{*this, /*supports_compare=*/true};
  StrictOption strict_{*this};
  FormatOption format_{*this};
};

}  // namespace

std::unique_ptr<Subcommand> makeFuzzCommand() { return std::make_unique<FuzzCommand>(); }

}  // namespace waitfuzz
