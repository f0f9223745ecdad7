#include "src/campaign/html_report.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include "oracles/rule_coverage.h"
#include "src/campaign/svg_charts.h"
#include "src/report/rule_explanation.h"
#include "src/support/files.h"
#include "src/support/format.h"
#include "src/toolchain/tools.h"

namespace waitfuzz {
namespace {

constexpr char kStyleSheet[] = {
#embed "src/campaign/html_report.css"
    , 0};

// Empty for an id from a stored finding that is no rule of this release.
std::string getRuleStatementHtml(llvm::StringRef id) {
  return escapeHtml(findRule(id).transform(getPlainDescription).value_or(""));
}

std::string renderFindingSection(const Campaign& campaign, const StoredFinding& stored_finding) {
  const bool is_known = campaign.isKnownFinding(stored_finding);
  const std::string explanation =
      llvm::expectedToOptional(readText(stored_finding.directory + "/" + kExplanationFile))
          .value_or("");
  std::string html = std::format(
      R"(<details class="finding"{0}><summary><b class="tag {1}">{1}</b> <span class="tag">{2}</span> {3} <span class="dim">{4}, {5}</span></summary><div>)",
      is_known ? "" : " open", is_known ? "known" : "new", getName(stored_finding.level),
      escapeHtml(stored_finding.title.empty()
                     ? llvm::StringRef(stored_finding.message).split('\n').first.rtrim(':')
                     : stored_finding.title),
      escapeHtml(stored_finding.rule), stored_finding.program.options.target->name);
  html += std::format(
      "<p>First found by <code>{}</code> after {:.1f} s. It is in "
      "<code>findings/{}</code>.<br>{}: {}</p>",
      stored_finding.target->name, stored_finding.discovery_seconds,
      escapeHtml(llvm::sys::path::filename(stored_finding.directory)),
      escapeHtml(stored_finding.rule), getRuleStatementHtml(stored_finding.rule));
  if (!stored_finding.timeline.empty())
    html += std::format(R"(<div class="scroll">{}</div>)", drawTimeline(stored_finding.timeline));
  return std::format(
      "{}<pre>{}</pre><details><summary>{}</summary><pre>{}</pre></details></div></details>\n",
      html, escapeHtml(explanation + formatBlameAndResults(stored_finding)),
      stored_finding.target->getProgramFileName(), escapeHtml(stored_finding.program.text));
}

std::string renderProgressSection(const History& history,
                                  std::span<const StoredFinding> stored_findings) {
  std::vector<std::pair<double, double>> finding_points;
  for (const StoredFinding& stored_finding : stored_findings)
    finding_points.emplace_back(stored_finding.discovery_seconds, 0);
  llvm::sort(finding_points);
  for (const auto [index, point] : llvm::enumerate(finding_points))
    point.second = double(index + 1);
  std::vector<std::pair<double, double>> program_points;
  program_points.reserve(history.samples.size());
  for (const History::Sample& sample : history.samples)
    program_points.emplace_back(sample.seconds, sample.program_count);
  std::string totals;
  for (const auto& [target, case_count] : history.case_counts) {
    if (case_count != 0)
      totals += llvm::formatv("{0}<code>{1}</code> {2:N}", totals.empty() ? "Cases: " : ", ",
                              escapeHtml(target), case_count);
  }
  return std::format(
      "<h2>Progress</h2><div class=\"charts\">{}{}</div><p>{}</p>\n",
      drawProgressChart("Findings", finding_points, history.seconds, /*is_step_chart=*/true),
      drawProgressChart("Programs checked, excluding the counters target", program_points,
                        history.seconds, /*is_step_chart=*/false),
      totals);
}

std::string renderRuleCoverageSection(std::map<std::string, History::Counts> rule_coverage) {
  std::string rows;
  size_t pair_count = 0;
  size_t uncovered_count = 0;
  for (const Rule rule : kRules) {
    if (!getRuleInfo(rule).hasFlag(kFuzzed)) continue;
    const std::string id(getId(rule));
    rows += std::format(R"(<tr><th scope="row" title="{}">{}</th>)", getRuleStatementHtml(id), id);
    for (const Family& family : getFamilies()) {
      const int64_t case_count = rule_coverage[id][std::string(family.getName())];
      if (!isRuleApplicable(rule, family)) {
        rows += "<td></td>";
        continue;
      }
      ++pair_count;
      if (case_count == 0) ++uncovered_count;
      rows += case_count == 0
                  ? R"(<td class="never">never</td>)"
                  : llvm::formatv(R"(<td class="covered">{0:N}</td>)", case_count).str();
    }
    rows += "</tr>\n";
  }
  std::string html = std::format(
      "<h2>Rule coverage</h2><p>{} of the {} pairs of a rule and a GPU generation are "
      "covered. One input in {} is sampled, and counts "
      "for each rule that constrains its code. A blank cell is a rule that the generation does "
      "not have.</p>"
      R"(<div class="scroll"><table><tr><td></td>)",
      pair_count - uncovered_count, pair_count, Harness::kRuleCoverageInterval);
  for (const Family& family : getFamilies())
    html += std::format(R"(<th scope="col">{}</th>)", family.getName());
  return std::format("{}</tr>\n{}</table></div>\n", html, rows);
}

}  // namespace

std::string renderHtmlReport(const Campaign& campaign,
                             std::span<const StoredFinding> stored_findings) {
  const auto known_count = std::ranges::count_if(
      stored_findings,
      [&](const StoredFinding& stored_finding) { return campaign.isKnownFinding(stored_finding); });
  std::string html = std::format(
      "<!doctype html><html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\" "
      "content=\"width=device-width\"><meta http-equiv=\"Content-Security-Policy\" "
      "content=\"default-src 'none'; style-src 'unsafe-inline'\"><title>waitfuzz campaign</title>\n"
      "<style>\n"
      "{}</style>\n"
      "<h1>waitfuzz campaign</h1>",
      kStyleSheet);
  html += llvm::formatv(
      "<p>{0} new and {1} known findings in LLVM {2}, after {3:N} s. Nothing was run on a "
      "GPU.</p>\n",
      stored_findings.size() - known_count, known_count, getSelectedTools().getRelease(),
      uint64_t(campaign.getHistory().seconds));

  for (const auto& [target, reason] : campaign.findCoverageGaps()) {
    html += std::format("<p><b class=\"tag new\">unchecked</b> <code>{}</code> {}</p>\n",
                        target->name, escapeHtml(reason));
  }
  html += renderProgressSection(campaign.getHistory(), stored_findings) + "<h2>Findings</h2>";
  html +=
      stored_findings.empty()
          ? "<p>None.</p>"
          : R"(<p class="dim">In each timeline an operation has a bar from its issue until it is known to have retired. )"
            "A thick bar may still be pending when the shaded instruction issues, and the red "
            "one must not be.</p>\n";
  for (const StoredFinding& stored_finding : stored_findings)
    html += renderFindingSection(campaign, stored_finding);
  return html + renderRuleCoverageSection(campaign.getHistory().rule_coverage) + "</html>\n";
}

}  // namespace waitfuzz
