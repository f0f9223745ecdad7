// The charts of the HTML report, as inline SVG.
#pragma once

#include <span>
#include <string>
#include <utility>

#include "src/triage/timeline.h"

namespace waitfuzz {

// Draws one row per instruction, and a vertical bar for each interval in which an operation may be
// pending.
std::string drawTimeline(std::span<const TimelineRow> timeline);

// Draws a cumulative total over time. Each of `points` is a pair of seconds and total.
std::string drawProgressChart(const std::string& title,
                              std::span<const std::pair<double, double>> points,
                              double duration_seconds, bool is_step_chart);

// Escapes `text` for use as HTML text, or as an attribute value in double quotes.
std::string escapeHtml(llvm::StringRef text);

}  // namespace waitfuzz
