#include <gmock/gmock.h>

#include "src/campaign/history.h"
#include "src/campaign/svg_charts.h"
#include "src/triage/known_findings.h"
#include "tests/helpers.h"

namespace waitfuzz {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Timeline, MarksOperationsPendingAfterWeakWait) {
  Finding finding{
      .rule = Rule::HazRaw, .violation = makeOutputNote(5, "hazard"), .path = {{{2, 5}}}};
  finding.output = {Language::Assembly,
                    "global_load_dword v0, v[4:5], off\nds_read_b32 v1, v6\nv_mov_b32 v9, "
                    "0\ns_waitcnt vmcnt(0) lgkmcnt(1)\nv_mov_b32 v2, v1\n"};
  const std::vector<TimelineRow> rows = computeTimeline(finding, {&getGpu("gfx942")});
  ASSERT_EQ(rows.size(), 4);
  EXPECT_EQ(rows[0].pending_intervals.at(0).retirement_index, 2);
  EXPECT_EQ(rows[1].pending_intervals.at(0).counter, "lgkmcnt");
  EXPECT_EQ(rows[1].pending_intervals.at(0).retirement_index, -1);
  EXPECT_TRUE(rows[1].is_producer);
  EXPECT_THAT(drawTimeline(rows), HasSubstr(R"(class="producer"><title>lgkmcnt)"));
}

TEST(Timeline, EscapesMarkupAndTruncatesLongPaths) {
  std::vector<TimelineRow> rows(1000, {1, "</text><script>", {{"<b>", 5000}}});
  const std::string svg = drawTimeline(rows);
  EXPECT_THAT(svg, Not(testing::ContainsRegex("<script|<b>")));
  EXPECT_THAT(svg, HasSubstr("978 omitted"));
}

TEST(History, AccumulatesRunsAndBoundsSampleCount) {
  const std::string directory = createTestDirectory();
  for (int run = 0; run < 2; ++run) {
    const History previous_history = kExitOnError(History::loadHistory(directory));
    History history = previous_history;
    const CampaignStatistics statistics = kExitOnError(CampaignStatistics::createFile(directory));
    for (int second = 1; second <= 2000; ++second) {
      statistics.getTargetStatistics(kPassTarget)
          .addResult({.case_count = 3, .covered_rules = {{Rule::HazRaw, getGpu("gfx942").family}}});
      history.updateTotals(previous_history, statistics, second);
    }
    kExitOnError(history.saveHistory(directory));
  }
  History history = kExitOnError(History::loadHistory(directory));
  EXPECT_EQ(history.seconds, 4000);
  EXPECT_EQ(history.case_counts["pass"], 12000);
  EXPECT_EQ(history.rule_coverage["HAZ-RAW"]["gfx9.4"], 4000);
  EXPECT_LE(history.samples.size(), 512);
  EXPECT_EQ(history.samples.back().program_count, 12000);
}

}  // namespace
}  // namespace waitfuzz
