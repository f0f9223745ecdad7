// Measures each fuzz target's throughput under libFuzzer, against baselines on the same cases.
#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <ctime>
#include <filesystem>
#include <random>
#include <string>
#include <vector>

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

#include "bench/measure.h"
#include "src/fuzz_targets/batch.h"
#include "src/fuzz_targets/fuzz_target.h"
#include "src/generate/machine_program.h"
#include "src/generate/requests.h"
#include "src/support/child_process.h"
#include "src/support/files.h"
#include "src/support/format.h"
#include "src/toolchain/compiler.h"

namespace waitfuzz {
namespace {

struct CampaignMeasurement {
  double case_count;
  double cpu_seconds;
  double instruction_count;
};

// Starts with an empty corpus, but with the known findings stored, as they are after a few minutes.
// Alternates with `run_baseline`, in time slices long enough to amortize CPU cache misses.
CampaignMeasurement runCampaign(const FuzzTarget& target, const std::string& directory,
                                const Command& flags,
                                llvm::function_ref<void()> run_baseline = nullptr) {
  std::filesystem::remove_all(directory);
  std::filesystem::create_directory(directory);
  std::filesystem::copy("corpus/findings", directory + "/findings",
                        std::filesystem::copy_options::recursive);
  const std::string report_path = directory + "/report.json";
  Command command = makeWaitfuzzCommand(
      {"fuzz", std::string(target.name), "--no-seeds", "--format=json", "--out=" + directory});
  llvm::append_range(command, flags);
  ChildProcess campaign = kExitOnError(ChildProcess::startProcess([&] {
    if (run_baseline) setpriority(PRIO_PROCESS, 0, PRIO_MAX);
    return measureCommand(command, report_path).exit_status;
  }));
  while (run_baseline && !campaign.waitForExit(std::chrono::milliseconds(500))) run_baseline();
  campaign.waitForExit();
  const llvm::json::Value json =
      kExitOnError(llvm::json::parse(kExitOnError(readFile(report_path))));
  const llvm::json::Object& statistics =
      *json.getAsObject()->getObject("summary")->getObject("targets")->getObject(target.name);
  const auto get_count = [&](const char* name) { return statistics.getNumber(name).value_or(0); };
  return {get_count("cases"), get_count("cpu_seconds"), get_count("instructions")};
}

// Samples the campaign's corpus and the batches derived from its inputs. Excludes inputs that would
// crash the compiler, as the campaign's throughput does.
BatchInputs sampleInputs(const FuzzTarget& target, const std::string& directory,
                         bool use_external_compiler) {
  constexpr size_t kSampleCount = 200;
  const std::vector<std::string> files =
      listDirectory(std::format("{}/corpus/{}", directory, target.name));

  BatchInputs inputs;
  for (size_t i = 0; i < kSampleCount; ++i) {
    const std::string bytes = kExitOnError(readFile(files[i * files.size() / kSampleCount]));
    std::vector<uint8_t> input(bytes.begin(), bytes.end());
    BatchInputs batch = use_external_compiler ? makeExternalBatch(target, input)
                                              : deriveBatchInputs(target, input, 0);
    if (!use_external_compiler) batch.push_back(input);
    input = batch[i % batch.size()];
    if (!matchesKnownCrash(target, input)) inputs.push_back(std::move(input));
  }
  // A slow baseline processes only a prefix of `inputs`.
  std::ranges::shuffle(inputs, std::random_device());
  return inputs;
}

struct Stopwatch {
  double case_count = 0;
  double cpu_seconds = 0;

  void measureCases(size_t new_case_count, llvm::function_ref<void()> run_cases) {
    const std::clock_t start = std::clock();
    run_cases();
    cpu_seconds += double(std::clock() - start) / CLOCKS_PER_SEC;
    case_count += double(new_case_count);
  }
};

// An alternative way to compile a case. Its time excludes the generator and the oracles.
struct Baseline {
  const char* name;
  std::function<void(Bytes, Stopwatch&)> run_case;
  // Whether an untimed pass must first initialize each GPU target in this process.
  bool needs_warmup = false;
  Stopwatch stopwatch;
  size_t run_count = 0;
};

void runStockTools(const FuzzTarget& target, const Program& program, size_t case_count,
                   Stopwatch& stopwatch) {
  const TemporaryDirectory directory = kExitOnError(TemporaryDirectory::createUnique());
  const std::string file = directory.getPath() + "/" + target.getProgramFileName();
  kExitOnError(writeFile(file, program.text));
  stopwatch.cpu_seconds +=
      measureCommand({"/bin/sh", "-c", target.make_command(program.options, file)}).cpu_seconds;
  stopwatch.case_count += double(case_count);
}

Baseline makeSubprocessBaseline(const FuzzTarget& target) {
  return {"x_processes", [&target](Bytes input, Stopwatch& stopwatch) {
            runStockTools(target, target.decode_input(Input(input)), 1, stopwatch);
          }};
}

// The following baselines time only LLVM's work, in this process.
void timeWaitPass(Bytes input, Stopwatch& stopwatch) {
  const MachineProgram program = generateMachineProgram(Input(input));
  stopwatch.measureCases(1, [&] { MachineKernel::buildKernel(program)->insertWaits(); });
}

void timeLowering(Bytes input, Stopwatch& stopwatch) {
  constexpr size_t kBatchSize = 64;
  const Target& gpu = *Input(input).getMlirOptions().target;
  std::vector<WaitRequest> requests = generateRequests(Input(input));
  std::erase_if(requests,
                [&](const WaitRequest& r) { return hasUnsupportedOperand(*gpu.family, r); });
  if (requests.empty()) return;
  for (size_t r = 0; requests.size() < kBatchSize; ++r) requests.push_back(requests[r]);
  requests.resize(kBatchSize);
  stopwatch.measureCases(kBatchSize, [&] {
    kExitOnError(MlirModule::buildFromRequests(requests).runStep(MlirStep::Lower, gpu));
  });
}

// Compiles `inputs` as one module, with a new context and pass manager.
void timeModuleCompilation(const std::vector<Input>& inputs, Stopwatch& stopwatch) {
  const Program program = decodeCodegen(inputs);
  stopwatch.measureCases(inputs.size(), [&] {
    llvm::consumeError(runBackend({program.text, false, program.options}).takeError());
  });
}

void timeBackend(Bytes input, Stopwatch& stopwatch) {
  timeModuleCompilation({Input(input)}, stopwatch);
}

void timeBatchedBackend(Bytes input, Stopwatch& stopwatch) {
  BatchInputs batch = deriveBatchInputs(kCodegenTarget, input, 0);
  std::erase_if(batch,
                [](Bytes batch_input) { return matchesKnownCrash(kCodegenTarget, batch_input); });
  if (!batch.empty()) timeModuleCompilation({batch.begin(), batch.end()}, stopwatch);
}

// Runs llc on a batch, without printing a snapshot.
void timeBatchedLlc(Bytes input, Stopwatch& stopwatch) {
  BatchInputs batch = makeExternalBatch(kCodegenTarget, input);
  std::erase_if(batch,
                [](Bytes batch_input) { return matchesKnownCrash(kCodegenTarget, batch_input); });
  if (!batch.empty())
    runStockTools(kCodegenTarget, decodeCodegen(std::vector<Input>(batch.begin(), batch.end())),
                  batch.size(), stopwatch);
}

// Pins this process and its children to the current core, until the result is destroyed.
auto pinToCurrentCore() {
  cpu_set_t original_affinity;
  sched_getaffinity(0, sizeof original_affinity, &original_affinity);
  cpu_set_t pinned_affinity{};
  CPU_SET(sched_getcpu(), &pinned_affinity);
  sched_setaffinity(0, sizeof pinned_affinity, &pinned_affinity);
  return llvm::scope_exit(
      [original_affinity] { sched_setaffinity(0, sizeof original_affinity, &original_affinity); });
}

// The speed of a shared machine varies from second to second. So a first campaign only produces the
// sample inputs, and a second one with the same seed shares its core with the baselines.
void compareRates(const FuzzTarget& target, std::vector<Baseline> baselines,
                  bool use_external_compiler, const std::string& directory,
                  benchmark::UserCounters& counters) {
  const auto make_flags = [&, seed = std::random_device()()](int seconds) {
    Command flags = {"--jobs=1", std::format("--seed={}", seed), std::format("--time={}", seconds)};
    if (use_external_compiler) flags.push_back("--compiler=" + getStockToolPath("llc"));
    return flags;
  };
  const auto affinity_guard = pinToCurrentCore();
  runCampaign(target, directory, make_flags(20));
  const BatchInputs inputs = sampleInputs(target, directory, use_external_compiler);
  for (const Baseline& baseline : baselines) {
    if (!baseline.needs_warmup) continue;
    for (Stopwatch warmup_stopwatch; const Bytes input : inputs)
      baseline.run_case(input, warmup_stopwatch);
  }
  const CampaignMeasurement measurement = runCampaign(target, directory, make_flags(40), [&] {
    Baseline& next_baseline = *std::ranges::min_element(
        baselines, {}, [](const Baseline& baseline) { return baseline.stopwatch.cpu_seconds; });
    const double deadline = next_baseline.stopwatch.cpu_seconds + 0.5;
    while (next_baseline.stopwatch.cpu_seconds < deadline)
      next_baseline.run_case(inputs[next_baseline.run_count++ % inputs.size()],
                             next_baseline.stopwatch);
  });
  const double rate = measurement.case_count / measurement.cpu_seconds;
  counters["rate"] = rate;
  counters["mean_size"] = measurement.instruction_count / measurement.case_count;
  for (const Baseline& baseline : baselines)
    counters[baseline.name] = rate * baseline.stopwatch.cpu_seconds / baseline.stopwatch.case_count;
}

void addFuzzRow(const FuzzTarget& target, const std::vector<Baseline>& baselines,
                bool use_external_compiler = false) {
  addRow(std::format("fuzz/{}{}", target.name, use_external_compiler ? "_external" : ""),
         [=, &target](const std::string& directory, auto& counters) {
           compareRates(target, baselines, use_external_compiler, directory, counters);
         });
}

// The order of the runs cancels drift in the machine's speed.
void compareJobCounts(const std::string& directory, benchmark::UserCounters& counters) {
  std::array<double, 2> case_counts{};
  for (const int job_count : {1, 2, 2, 1, 2, 1, 1, 2})
    case_counts[job_count - 1] +=
        runCampaign(kWaitOpsTarget, directory, {std::format("--jobs={}", job_count), "--time=8"})
            .case_count;
  counters["x_one_job"] = case_counts[1] / case_counts[0];
}

}  // namespace

void addFuzzRows() {
  addFuzzRow(kCountersTarget, {{"of_bare", timeLowering, /*needs_warmup=*/true}});
  addFuzzRow(kWaitOpsTarget, {makeSubprocessBaseline(kWaitOpsTarget)});
  addFuzzRow(kBarriersTarget, {makeSubprocessBaseline(kBarriersTarget)});
  addFuzzRow(kPassTarget, {makeSubprocessBaseline(kPassTarget),
                           {"of_bare", timeWaitPass, /*needs_warmup=*/true}});
  addFuzzRow(kCodegenTarget, {makeSubprocessBaseline(kCodegenTarget),
                              {"of_bare", timeBackend, /*needs_warmup=*/true},
                              {"of_bare_in_batches", timeBatchedBackend}});
  addFuzzRow(kCodegenTarget,
             {makeSubprocessBaseline(kCodegenTarget), {"of_llc_in_batches", timeBatchedLlc}},
             /*use_external_compiler=*/true);
  addRow("fuzz/two_jobs", compareJobCounts);
}

}  // namespace waitfuzz
