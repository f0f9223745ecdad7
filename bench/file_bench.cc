// Times `check` and `verify` as processes, against the stock LLVM tool that reads the same file.
#include <algorithm>
#include <random>

#include "llvm/Support/Path.h"

#include "bench/measure.h"
#include "bench/workloads.h"
#include "src/fuzz_targets/fuzz_target.h"
#include "src/support/files.h"
#include "src/support/format.h"
#include "src/toolchain/compiler.h"

namespace waitfuzz {
namespace {

constexpr const char* kTripleFlag = "amdgcn-amd-amdhsa";

Command makeStockCommand(const std::string& mcpu, const std::string& path,
                         const std::string& output_path) {
  if (path.ends_with(".ll"))
    return {
        getStockToolPath("llc"), "-mtriple", kTripleFlag, "-mcpu", mcpu, path, "-o", output_path};
  if (path.ends_with(".s")) {
    return {getStockToolPath("llvm-mc"),
            "-triple",
            kTripleFlag,
            "-mcpu",
            mcpu,
            "-filetype=obj",
            path,
            "-o",
            output_path};
  }
  return {getStockToolPath("llvm-objdump"), "-d", "--mcpu=" + mcpu, path};
}

Command makeCheckerCommand(const std::string& mcpu, const std::string& path) {
  return path.ends_with(".ll")
             ? makeWaitfuzzCommand({"verify", "--mcpu", mcpu, path})
             : makeWaitfuzzCommand({"check", "--mcpu", mcpu, "--jobs", "1", path});
}

void compareWithStockTool(const std::string& mcpu, const std::string& path,
                          benchmark::UserCounters& counters) {
  const std::vector<CommandCost> costs = measureFastestRuns(
      {makeCheckerCommand(mcpu, path), makeStockCommand(mcpu, path, "/dev/null")});
  counters["seconds"] = costs[0].seconds;
  counters["of_stock_time"] = costs[0].seconds / costs[1].seconds;
}

// Peak memory would include the memory-mapped library, so `ulimit -d` bounds the heap instead.
void measureLibraryCheck(const std::string& path, benchmark::UserCounters& counters) {
  const auto make_limited_command = [&](const char* job_count) -> Command {
    return {"/bin/sh", "-c",
            "ulimit -d 488281; exec " +
                toShell(makeWaitfuzzCommand({"check", "--jobs", job_count, path}))};
  };
  const std::vector<CommandCost> costs =
      measureFastestRuns({make_limited_command("1"), make_limited_command("2")});
  counters["seconds_in_500MB"] = costs[1].seconds;
  counters["x_one_job"] = costs[0].seconds / costs[1].seconds;
  counters["cores_busy"] = costs[1].cpu_seconds / costs[1].seconds;
}

// Uses a new seed in each run, so that the implementation cannot be tuned to one input.
std::string generateRandomModule(size_t function_count) {
  std::mt19937 random(std::random_device{}());

  std::vector<std::vector<uint8_t>> inputs;
  while (inputs.size() < function_count) {
    std::vector<uint8_t> input(kCodegenTarget.getMaxInputSize());
    std::generate(input.begin() + 4, input.end(), std::ref(random));
    input = replaceTarget(input, *findTarget("gfx942"));
    if (!matchesKnownCrash(kCodegenTarget, input)) inputs.push_back(input);
  }
  return decodeCodegen(std::vector<Input>(inputs.begin(), inputs.end())).text;
}

// Adds a row whose input is a random module, compiled by stock tools to the format of `extension`.
void addRandomRow(const char* name, const std::string& extension, size_t function_count) {
  addRow(std::format("{}/{}", name, function_count),
         [=](const std::string& directory, auto& counters) {
           std::string path = directory + "/k.ll";
           kExitOnError(writeFile(path, generateRandomModule(function_count)));
           for (const char* next_extension : {".s", ".o"}) {
             if (path.ends_with(extension)) break;
             measureCommand(makeStockCommand("gfx942", path, directory + "/k" + next_extension));
             path = directory + "/k" + next_extension;
           }
           compareWithStockTool("gfx942", path, counters);
         });
}

void measureGrowth(const Workload& workload, const std::string& directory,
                   benchmark::UserCounters& counters) {
  std::vector<Command> commands;
  for (const unsigned size : {workload.size / 10, workload.size}) {
    const std::string path = std::format("{}/{}{}", directory, size, workload.extension);
    kExitOnError(writeFile(path, workload.generate_text(size)));
    Command checker_command = makeCheckerCommand("gfx942", path);
    Command stock_command = makeStockCommand("gfx942", path, "/dev/null");
    if (workload.llc_flag != nullptr) {
      checker_command.insert(checker_command.end(), {"--", workload.llc_flag});
      stock_command.emplace_back(workload.llc_flag);
    }
    commands.insert(commands.end(), {checker_command, stock_command});
  }
  const std::vector<CommandCost> costs = measureFastestRuns(commands);
  const auto [small, small_stock, large, large_stock] =
      std::tie(costs[0], costs[1], costs[2], costs[3]);
  counters["seconds"] = large.seconds;
  counters["MB"] = large.peak_megabytes;
  counters["x_time"] = large.seconds / small.seconds;
  counters["x_memory"] = large.peak_megabytes / small.peak_megabytes;
  counters["stock_x_time"] = large_stock.seconds / small_stock.seconds;
  counters["of_stock_time"] = large.seconds / large_stock.seconds;
}

}  // namespace

void addFileRow(const std::string& mcpu, const std::string& path) {
  addRow("file/" + llvm::sys::path::filename(path).str(), [=](const std::string&, auto& counters) {
    mcpu == "all" ? measureLibraryCheck(path, counters)
                  : compareWithStockTool(mcpu, path, counters);
  });
}

void addGeneratedFileRows() {
  for (const Workload& workload : getWorkloads()) {
    addRow(std::format("growth/{}{}/{}", workload.name, workload.extension, workload.size),
           [&](const std::string& directory, auto& counters) {
             measureGrowth(workload, directory, counters);
           });
  }
  addRow("check_assembly/20_lines", [](const std::string& directory, auto& counters) {
    kExitOnError(writeFile(directory + "/k.s", getWorkloads().front().generate_text(20)));
    compareWithStockTool("gfx942", directory + "/k.s", counters);
  });
  for (const size_t function_count : {1, 500}) {
    addRandomRow("check_assembly", ".s", function_count);
    addRandomRow("check_object", ".o", function_count);
    addRandomRow("verify", ".ll", function_count);
  }
}

}  // namespace waitfuzz
