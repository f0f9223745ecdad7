#include "src/campaign/svg_charts.h"

#include <cmath>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace waitfuzz {
namespace {

constexpr size_t kMaxRows = 22;
constexpr size_t kMaxTextLength = 72;

// Returns the indices of the rows to draw. If there are more than kMaxRows, the middle is omitted.
std::vector<size_t> selectVisibleRows(std::span<const TimelineRow> timeline) {
  std::vector<size_t> visible_rows;
  for (size_t i = 0; i < timeline.size(); ++i) {
    if (timeline.size() <= kMaxRows || i < kMaxRows / 2 || timeline.size() - i <= kMaxRows / 2)
      visible_rows.push_back(i);
  }
  return visible_rows;
}

// Returns 1, 2 or 5 times a power of ten, such that about four intervals reach `max_value`.
double computeTickInterval(double max_value) {
  const double power = std::pow(10, std::floor(std::log10(std::max(max_value / 4, 1.0))));
  for (const double factor : {1, 2, 5}) {
    if (5 * factor * power >= max_value) return factor * power;
  }
  return 10 * power;
}

}  // namespace

std::string escapeHtml(llvm::StringRef text) {
  std::string escaped;
  llvm::raw_string_ostream out(escaped);
  llvm::printHTMLEscaped(llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text), out);
  return escaped;
}

std::string drawTimeline(std::span<const TimelineRow> timeline) {
  constexpr size_t kRowHeight = 20;
  constexpr size_t kTopMargin = 64;
  constexpr size_t kBarSpacing = 16;
  const std::vector<size_t> visible_rows = selectVisibleRows(timeline);
  const auto get_row_center = [&](size_t timeline_index) {
    return kTopMargin +
           kRowHeight * (llvm::lower_bound(visible_rows, timeline_index) - visible_rows.begin()) +
           kRowHeight / 2;
  };
  size_t bar_x = 12;
  std::string bars;
  for (const size_t row_index : visible_rows) {
    for (const PendingInterval& interval : timeline[row_index].pending_intervals) {
      const bool is_pending = interval.retirement_index <= static_cast<int64_t>(row_index) ||
                              std::cmp_greater_equal(interval.retirement_index, timeline.size());
      const size_t bar_end_y =
          get_row_center(is_pending ? timeline.size() - 1 : interval.retirement_index) +
          (is_pending ? kRowHeight / 2 : 0);
      bars += llvm::formatv(
          R"svg(<g class="{0}"><title>{1}: {2}</title><path d="M{3} {4}V{5}"/><circle cx="{3}" cy="{4}" r="5"/>)svg"
          R"svg(<text transform="translate({6} {7}) rotate(-90)">{1}</text></g>)svg",
          is_pending ? (timeline[row_index].is_producer ? "producer" : "pending") : "retired",
          escapeHtml(interval.counter), is_pending ? "may still be pending" : "has retired", bar_x,
          get_row_center(row_index), bar_end_y, bar_x + 4, kTopMargin - 2);
      bar_x += kBarSpacing;
    }
  }
  const size_t width = bar_x + 50 + kMaxTextLength * 8;
  std::string svg = llvm::formatv(
      R"(<svg class="timeline" role="img" aria-label="Pending operations" width="{0}" height="{1}">)",
      width, kTopMargin + kRowHeight * visible_rows.size());
  for (const auto [visible_index, row_index] : llvm::enumerate(visible_rows)) {
    const size_t y = get_row_center(row_index);
    if (row_index + 1 == timeline.size())
      svg += llvm::formatv(R"(<rect class="violation" y="{0}" width="{1}" height="{2}"/>)",
                           y - kRowHeight / 2, width, kRowHeight);
    if (visible_index != 0 && visible_rows[visible_index - 1] + 1 != row_index) {
      svg += llvm::formatv(
          R"(<path class="gap" d="M0 {0}H{1}"/><text class="dim" x="{1}" y="{0}" text-anchor="end">{2} omitted</text>)",
          y - kRowHeight / 2, width, row_index - visible_rows[visible_index - 1] - 1);
    }
    svg += llvm::formatv(
        R"(<text class="dim" x="{0}" y="{1}" text-anchor="end">{2}</text><text x="{3}" y="{1}">{4}</text>)",
        bar_x + 28, y + 4, timeline[row_index].line, bar_x + 40,
        escapeHtml(llvm::StringRef(timeline[row_index].text).take_front(kMaxTextLength)));
  }
  return svg + bars + "</svg>";
}

std::string drawProgressChart(const std::string& title,
                              std::span<const std::pair<double, double>> points,
                              double duration_seconds, bool is_step_chart) {
  constexpr double kPlotLeft = 76;
  constexpr double kPlotBottom = 170;
  constexpr double kPlotWidth = 380;
  constexpr double kPlotHeight = 150;
  double max_total = 1;
  for (const auto& [time, total] : points) {
    max_total = std::max(max_total, total);
    duration_seconds = std::max(duration_seconds, time);
  }
  duration_seconds = std::max(duration_seconds, 1.0);
  const double tick_interval = computeTickInterval(max_total);
  const double axis_max = std::ceil(max_total / tick_interval) * tick_interval;
  const auto compute_x = [&](double time) {
    return kPlotLeft + kPlotWidth * time / duration_seconds;
  };
  const auto compute_y = [&](double total) { return kPlotBottom - kPlotHeight * total / axis_max; };

  std::string svg = llvm::formatv(
      R"(<figure><figcaption>{0}</figcaption><svg class="chart" role="img" aria-label="{0}" viewBox="0 0 480 196">)",
      escapeHtml(title));
  for (int i = 0; i * tick_interval <= axis_max; ++i) {
    svg += llvm::formatv(
        R"(<path class="grid" d="M{0} {1}h{2}"/><text x="{3}" y="{4}" text-anchor="end">{5:N}</text>)",
        kPlotLeft, compute_y(i * tick_interval), kPlotWidth, kPlotLeft - 6,
        compute_y(i * tick_interval) + 4, uint64_t(i * tick_interval));
  }
  for (int i = 0; i * computeTickInterval(duration_seconds) <= duration_seconds; ++i) {
    svg += llvm::formatv(R"(<text x="{0}" y="{1}" text-anchor="middle">{2:N} s</text>)",
                         compute_x(i * computeTickInterval(duration_seconds)), kPlotBottom + 18,
                         uint64_t(i * computeTickInterval(duration_seconds)));
  }
  svg += llvm::formatv(R"(<path class="line" d="M{0} {1})", kPlotLeft, kPlotBottom);
  for (const auto& [time, total] : points)
    svg +=
        llvm::formatv(is_step_chart ? "H{0}V{1}" : "L{0} {1}", compute_x(time), compute_y(total));
  return svg + llvm::formatv(R"(H{0}"/></svg></figure>)", compute_x(duration_seconds)).str();
}

}  // namespace waitfuzz
