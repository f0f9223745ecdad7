#include "bench/measure.h"

#include <chrono>
#include <fstream>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Program.h"

#include "src/support/files.h"
#include "src/triage/known_findings.h"

namespace waitfuzz {

CommandCost measureCommand(const Command& command, const std::string& output_path) {
  using Seconds = std::chrono::duration<double>;
  // Resets the peak RSS of this process, which a child would inherit.
  std::ofstream("/proc/self/clear_refs") << 5;
  std::optional<llvm::sys::ProcessStatistics> statistics;
  const auto start = std::chrono::steady_clock::now();
  const int status = llvm::sys::ExecuteAndWait(
      command[0], llvm::to_vector_of<llvm::StringRef>(command), std::nullopt, {"", output_path, ""},
      0, 0, nullptr, nullptr, &statistics);
  if (!statistics) kExitOnError(llvm::createStringError("cannot run " + toShell(command)));
  return {Seconds(std::chrono::steady_clock::now() - start).count(),
          Seconds(statistics->TotalTime).count(), double(statistics->PeakMemory) / 1024, status};
}

std::vector<CommandCost> measureFastestRuns(const std::vector<Command>& commands) {
  std::vector<CommandCost> fastest_costs(commands.size());
  double total_seconds = 0;
  for (int round = 0; round < 3 || total_seconds < 2; ++round) {
    for (const auto [command, fastest_cost] : llvm::zip(commands, fastest_costs)) {
      const CommandCost cost = measureCommand(command);
      if (cost.exit_status != 0 && cost.exit_status != 1)
        kExitOnError(llvm::createStringError("command failed: " + toShell(command)));
      if (round == 0 || cost.seconds < fastest_cost.seconds) fastest_cost = cost;
      total_seconds += cost.seconds;
    }
  }
  return fastest_costs;
}

void addRow(const std::string& name,
            std::function<void(const std::string&, benchmark::UserCounters&)> measure_row) {
  const auto run_benchmark = [measure_row = std::move(measure_row)](benchmark::State& state) {
    const TemporaryDirectory directory = kExitOnError(TemporaryDirectory::createUnique());
    while (state.KeepRunning()) measure_row(directory.getPath(), state.counters);
  };
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns its benchmarks.
  benchmark::RegisterBenchmark(name.c_str(), run_benchmark)
      ->Iterations(1)
      ->Unit(benchmark::kSecond);
}

bool matchesKnownCrash(const FuzzTarget& target, Bytes input) {
  static const std::vector<Signature> known_signatures = getBuiltinKnownSignatures();
  return hasMatchingSignature(known_signatures,
                              {kCrashKey, target.decode_input(Input(input)).attributes});
}

Command makeWaitfuzzCommand(const Command& arguments) {
  Command command = {"./waitfuzz"};
  llvm::append_range(command, arguments);
  return command;
}

}  // namespace waitfuzz
