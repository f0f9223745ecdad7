// The statistics of a campaign, in a file that all its processes map into memory.
#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <utility>

#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"

#include "src/fuzz_targets/fuzz_target.h"

namespace waitfuzz {

// The campaign directory. Set only if the fuzzer runs as part of a campaign.
inline constexpr const char* kCampaignVariable = "WAITFUZZ_CAMPAIGN";
// The path prefix of the files in which the fuzzer submits inputs for triage.
inline constexpr const char* kPendingVariable = "WAITFUZZ_PENDING";
// Appended to that prefix, names a file that exists while a failing batch is bisected.
inline constexpr const char* kBisectionMarker = "bisecting.part";
// The batch seed. If it is set, batch inputs are derived from each input (batch.h).
inline constexpr const char* kBatchSeedVariable = "WAITFUZZ_SALT";
inline constexpr const char* kMcpuVariable = "WAITFUZZ_MCPU";
// If set, the oracles' features are not reported to the engine, to measure their effect.
inline constexpr const char* kUnguidedVariable = "WAITFUZZ_UNGUIDED";

struct alignas(64) TargetStatistics {
  std::atomic<uint64_t> input_count;
  std::atomic<uint64_t> case_count;
  std::atomic<uint64_t> instruction_count;
  std::atomic<uint64_t> unchecked_count;
  std::atomic<uint64_t> skipped_count;
  std::atomic<uint64_t> obligation_count;
  std::atomic<uint64_t> unchecked_obligation_count;
  // The number of failing batches whose bisection was interrupted by the end of the campaign.
  std::atomic<uint64_t> interrupted_bisection_count;
  // The CPU time of the fuzzer processes that have exited, excluding triage.
  std::atomic<uint64_t> cpu_microseconds;

  // Indexed by Rule, and then by family.
  std::array<std::array<std::atomic<uint64_t>, kFamilyCount>, kRules.size()> rule_coverage;

  // The reason for the first unchecked or crashed case, as a NUL-terminated string.
  std::atomic<bool> has_unchecked_reason;
  std::array<char, 1024> unchecked_reason;

  void addResult(const CheckResult& result);
};

class CampaignStatistics {
 public:
  // Creates the statistics file, with all counts set to 0.
  static llvm::Expected<CampaignStatistics> createFile(const std::string& campaign_directory);
  static llvm::Expected<CampaignStatistics> openFile(const std::string& campaign_directory);

  TargetStatistics& getTargetStatistics(const FuzzTarget& target) const;

 private:
  explicit CampaignStatistics(llvm::sys::fs::mapped_file_region region)
      : region_(std::move(region)) {}

  llvm::sys::fs::mapped_file_region region_;
};

}  // namespace waitfuzz
