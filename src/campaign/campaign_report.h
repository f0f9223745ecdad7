// The progress output and the final report of `fuzz`.
#pragma once

#include <set>
#include <span>
#include <string>

#include "src/campaign/campaign.h"

namespace waitfuzz {

// Prints each new finding and the totals to standard error. On a terminal the totals are one line
// that is overwritten. Otherwise a new line is printed every ten seconds.
class CampaignProgressPrinter {
 public:
  explicit CampaignProgressPrinter(const Campaign& campaign);
  CampaignProgressPrinter(const CampaignProgressPrinter&) = delete;
  CampaignProgressPrinter& operator=(const CampaignProgressPrinter&) = delete;
  ~CampaignProgressPrinter();

  void printProgress();

 private:
  const Campaign& campaign_;
  bool is_terminal_;
  std::set<std::string> printed_directories_;
  double next_print_seconds_ = 0;
};

void printCampaignReport(const Campaign& campaign, std::span<const StoredFinding> stored_findings);
void printCampaignJsonReport(const Campaign& campaign,
                             std::span<const StoredFinding> stored_findings);

}  // namespace waitfuzz
