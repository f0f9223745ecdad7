// Renders a campaign as a self-contained HTML report, with no scripts or network access.
#pragma once

#include <span>
#include <string>

#include "src/campaign/campaign.h"

namespace waitfuzz {

inline constexpr const char* kHtmlReportFile = "report.html";

// Lists `stored_findings` in the given order.
std::string renderHtmlReport(const Campaign& campaign,
                             std::span<const StoredFinding> stored_findings);

}  // namespace waitfuzz
