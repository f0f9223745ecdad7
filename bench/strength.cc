// Measures how long campaigns from an empty corpus take to find each known bug, and their block
// coverage of LLVM's passes.
#include <cmath>
#include <map>
#include <set>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

#include "bench/blocks.h"
#include "bench/coverage.h"
#include "src/fuzzer_runtime/statistics.h"
#include "src/reduce/edits.h"
#include "src/support/files.h"
#include "src/support/format.h"
#include "src/support/process.h"
#include "src/toolchain/tools.h"
#include "src/triage/known_findings.h"
#include "src/triage/store.h"

namespace waitfuzz {
namespace {

namespace cl = llvm::cl;

const llvm::ExitOnError kExitOnError("strength: ");

struct Options {
  cl::opt<unsigned> seconds{"time", cl::init(300),
                            cl::desc("Duration of each campaign, in seconds")};
  cl::opt<unsigned> seed_count{"seeds", cl::init(3),
                               cl::desc("Number of campaigns per feedback kind")};
  cl::opt<unsigned> job_count{"jobs", cl::init(2)};
  cl::list<std::string> feedback{"feedback", cl::CommaSeparated,
                                 cl::desc("Feedback kinds: oracles, none, blocks (default: all)")};
  cl::opt<std::string> compiler{"compiler",
                                cl::desc("Compiler to test instead of the linked LLVM")};
  cl::opt<std::string> output_directory{
      "out",
      cl::desc(
          "Absolute path of a directory in which to keep each campaign and its unreached.tsv")};
};

constexpr double kMissingSample = INFINITY;

double computeMedian(std::vector<double> values) {
  llvm::sort(values);
  return values.empty() ? kMissingSample : values[values.size() / 2];
}

// Maps each table row to one value per campaign.
using Samples = std::map<std::string, std::vector<double>>;

void addCoverage(const Coverage& coverage, const std::string& directory, Samples& totals) {
  std::map<std::string, std::pair<double, double>> counts;
  std::string unreached;
  for (const Coverage::Block& block : kExitOnError(coverage.readBlocks())) {
    ++counts[block.pass].second;
    if (block.reached) ++counts[block.pass].first;
    if (!block.reached)
      unreached += std::format("{}\t{}\t{:#x}\t{}\n", block.pass, block.function, block.offset,
                               block.callee);
  }
  kExitOnError(writeFile(directory + "/unreached.tsv", unreached));
  for (const auto& [pass, count] : counts) {
    totals[std::format("% of the {} blocks of {}", unsigned(count.second), pass)].push_back(
        100 * count.first / count.second);
  }
}

void addFindings(const std::string& directory, Samples& discovery_times, Samples& totals) {
  const FindingStore store(directory);
  const std::vector<StoredFinding> findings =
      kExitOnError(loadStoredFindings(store.getConfirmedDirectory()));
  std::map<std::string, double> first_seconds;
  std::vector<double> operation_counts;
  std::vector<double> reduction_seconds;
  for (const StoredFinding& finding : findings) {
    const bool is_known = findKnownFinding(getAllKnownFindings(), finding.getParsedSignature(),
                                           finding.crash_id) != nullptr;
    first_seconds.try_emplace((is_known ? "" : "NEW ") + finding.bug_name,
                              finding.discovery_seconds);
    operation_counts.push_back(double(countOperations(finding.program.text)));
    reduction_seconds.push_back(finding.reduce_seconds);
  }
  for (const auto& [bug, seconds] : first_seconds) discovery_times[bug].push_back(seconds);
  totals["findings"].push_back(double(findings.size()));
  totals["signatures"].push_back(
      double(findings.size() + listFindingDirectories(store.getVariantsDirectory()).size()));
  totals["operations of the median finding"].push_back(computeMedian(operation_counts));
  totals["seconds for the median reduction"].push_back(computeMedian(reduction_seconds));
}

void runCampaign(const Options& options, const std::string& feedback, unsigned seed,
                 const std::string& directory, Samples& discovery_times, Samples& totals) {
  if (llvm::sys::fs::exists(directory))
    kExitOnError(llvm::createStringError(directory + " exists, so the corpus would not be empty"));
  kExitOnError(createDirectory(directory + "/blocks"));
  const Coverage coverage = kExitOnError(
      Coverage::createProbeFiles("fuzzers", directory + "/blocks", feedback == "blocks"));
  llvm::SmallString<128> probe_path("bench/block_probe.so");
  std::ignore = llvm::sys::fs::make_absolute(probe_path);
  Command command = {"env", "LD_PRELOAD=" + probe_path.str().str(),
                     kBlockDirectoryVariable + ("=" + directory) + "/blocks"};
  if (feedback == "none") command.push_back(std::string(kUnguidedVariable) + "=1");
  command.insert(
      command.end(),
      {"./waitfuzz", "fuzz", "--no-seeds", "--format=json", "--out=" + directory,
       std::format("--time={}", options.seconds.getValue()),
       std::format("--jobs={}", options.job_count.getValue()), std::format("--seed={}", seed)});
  if (!options.compiler.empty()) command.push_back("--compiler=" + options.compiler);
  const std::string script = toShell(command) + " >" + toShell({directory + "/report.json"}) +
                             " 2>" + toShell({directory + "/log"});
  if (llvm::sys::ExecuteAndWait("/bin/sh", {"sh", "-c", script}) > 1)
    kExitOnError(llvm::createStringError("the campaign failed. See " + directory + "/log"));
  addFindings(directory, discovery_times, totals);
  if (options.compiler.empty()) addCoverage(coverage, directory, totals);
}

// A campaign that has no value for a row contributes infinity.
void printMedians(const std::string& title, const std::vector<std::string>& columns,
                  std::map<std::string, Samples> samples, unsigned seed_count) {
  std::set<std::string> rows;
  for (const auto& [column, column_samples] : samples) {
    for (const auto& [row, values] : column_samples) rows.insert(row);
  }
  llvm::outs() << std::format("\n{:<60}", title);
  for (const std::string& column : columns) llvm::outs() << std::format("{:>10}", column);
  for (const std::string& row : rows) {
    llvm::outs() << std::format("\n{:<60}", row);
    for (const std::string& column : columns) {
      std::vector<double>& values = samples[column][row];
      values.resize(seed_count, kMissingSample);
      const double median = computeMedian(values);
      llvm::outs() << std::format("{:>10}",
                                  median == kMissingSample ? "-" : std::format("{:.1f}", median));
    }
  }
  llvm::outs() << "\n";
}

void runBenchmark(const Options& options) {
  selectTools(kExitOnError(Tools::fromPaths(options.compiler, "", "")));
  const std::vector<std::string> feedback_kinds = {"oracles", "none", "blocks"};
  const std::vector<std::string> columns =
      options.feedback.empty() ? feedback_kinds
                               : std::vector(options.feedback.begin(), options.feedback.end());
  const TemporaryDirectory temporary_directory = kExitOnError(TemporaryDirectory::createUnique());
  const std::string root =
      options.output_directory.empty() ? temporary_directory.getPath() : options.output_directory;
  std::map<std::string, Samples> discovery_times;
  std::map<std::string, Samples> totals;
  for (unsigned seed = 1; seed <= options.seed_count; ++seed) {
    for (const std::string& feedback : columns) {
      if (!llvm::is_contained(feedback_kinds, feedback))
        kExitOnError(llvm::createStringError("unknown feedback " + feedback));
      runCampaign(options, feedback, seed, std::format("{}/{}-{}", root, feedback, seed),
                  discovery_times[feedback], totals[feedback]);
    }
  }
  printMedians("median seconds to the first failing case", columns, discovery_times,
               options.seed_count);
  printMedians("median of the campaigns", columns, totals, options.seed_count);
}

}  // namespace
}  // namespace waitfuzz

int main(int argc, char** argv) {
  waitfuzz::Options options;
  llvm::cl::ParseCommandLineOptions(argc, argv);
  // waitfuzz and its fuzzers are in the runfiles directory, not in the user's working directory.
  unsetenv("BUILD_WORKING_DIRECTORY");
  waitfuzz::runBenchmark(options);
}
