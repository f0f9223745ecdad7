// The cumulative statistics of all runs in a campaign directory. docs/formats.md describes
// history.json.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "llvm/Support/Error.h"

#include "src/fuzzer_runtime/statistics.h"

namespace waitfuzz {

struct History {
  using Counts = std::map<std::string, int64_t>;
  struct Sample {
    double seconds = 0;
    int64_t program_count = 0;
  };

  double seconds = 0;
  // Keyed by fuzz target name.
  Counts case_counts;
  // Keyed by rule, then by family: the number of sampled cases that cover the rule.
  std::map<std::string, Counts> rule_coverage;
  std::vector<Sample> samples;

  static std::string getPath(const std::string& campaign_directory) {
    return campaign_directory + "/history.json";
  }
  // Returns an empty history if `campaign_directory` has no history file.
  static llvm::Expected<History> loadHistory(const std::string& campaign_directory);
  llvm::Error saveHistory(const std::string& campaign_directory) const;

  // Sets the totals to the sum of `previous_history` and the current run, and appends a sample.
  void updateTotals(const History& previous_history, const CampaignStatistics& campaign_statistics,
                    double run_seconds);
};

}  // namespace waitfuzz
