// Helpers for all benchmark rows. Each row measures waitfuzz and its baseline in the same run.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#include "llvm/Support/Error.h"

#include "src/fuzz_targets/fuzz_target.h"
#include "src/support/process.h"

namespace waitfuzz {

inline const llvm::ExitOnError kExitOnError("bench: ");

struct CommandCost {
  double seconds = 0;
  // Includes the child processes that the command waited for.
  double cpu_seconds = 0;
  // The peak RSS of the command's largest process.
  double peak_megabytes = 0;
  int exit_status = 0;
};

// Runs `command`, with standard output redirected to `output_path`.
CommandCost measureCommand(const Command& command, const std::string& output_path = "/dev/null");
// Returns the fastest run of each command. The commands alternate, for at least three rounds and
// two seconds. An exit status other than 0 or 1 terminates the benchmark.
std::vector<CommandCost> measureFastestRuns(const std::vector<Command>& commands);

// `measure_row` receives a temporary directory, and sets the counters.
void addRow(
    const std::string& name,
    std::function<void(const std::string& directory, benchmark::UserCounters&)> measure_row);

bool matchesKnownCrash(const FuzzTarget& target, Bytes input);

// Returns a command that runs the waitfuzz binary in the benchmark's runfiles.
Command makeWaitfuzzCommand(const Command& arguments);

// Adds a row for the user's file at `path`. The stock tools require `mcpu`.
void addFileRow(const std::string& mcpu, const std::string& path);
void addGeneratedFileRows();
void addFuzzRows();

}  // namespace waitfuzz
