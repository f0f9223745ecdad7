#include "src/campaign/campaign_report.h"

#include <algorithm>
#include <cmath>

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

#include "src/campaign/html_report.h"
#include "src/report/report.h"
#include "src/support/files.h"
#include "src/support/format.h"
#include "src/toolchain/tools.h"
#include "src/triage/stored_json.h"

namespace waitfuzz {
namespace {

uint64_t sumStatistic(const Campaign& campaign, std::atomic<uint64_t> TargetStatistics::* member) {
  uint64_t sum = 0;
  for (const FuzzTarget* target : campaign.getOptions().targets)
    sum += campaign.getStatistics(*target).*member;
  return sum;
}

std::string formatHeadline(const Campaign& campaign, const StoredFinding& stored_finding) {
  return replaceControlCharacters(
      std::format("{} {}: {} ({}, {})", campaign.isKnownFinding(stored_finding) ? "known" : "NEW",
                  getName(stored_finding.level), stored_finding.signature,
                  stored_finding.target->name, stored_finding.program.options.target->name));
}

double toSeconds(uint64_t microseconds) {
  return std::round(double(microseconds) / 1e6 * 128) / 128;
}

}  // namespace

CampaignProgressPrinter::CampaignProgressPrinter(const Campaign& campaign)
    : campaign_(campaign), is_terminal_(llvm::sys::Process::StandardErrIsDisplayed()) {}

CampaignProgressPrinter::~CampaignProgressPrinter() {
  if (is_terminal_) llvm::errs() << kClearLine;
}

void CampaignProgressPrinter::printProgress() {
  const double elapsed_seconds = campaign_.getElapsedSeconds();
  const std::string timestamp =
      std::format("{}[{:>4.0f} s] ", is_terminal_ ? kClearLine : "", elapsed_seconds);
  for (const std::string& directory :
       listFindingDirectories(campaign_.getStore().getConfirmedDirectory())) {
    if (!printed_directories_.insert(directory).second) continue;
    // A load error is ignored here: the final report loads the finding again, and fails.
    if (const std::optional<StoredFinding> stored_finding =
            llvm::expectedToOptional(loadStoredFinding(directory))) {
      llvm::errs() << timestamp << formatHeadline(campaign_, *stored_finding) << "\n";
    }
  }
  if (elapsed_seconds < next_print_seconds_) return;
  next_print_seconds_ += is_terminal_ ? 0.25 : 10;
  std::string line;
  for (const FuzzTarget* target : campaign_.getOptions().targets) {
    line += llvm::formatv("{0} {1:N}  ", target->name,
                          campaign_.getStatistics(*target).case_count.load());
  }
  llvm::errs() << timestamp << line << "findings " << printed_directories_.size()
               << (is_terminal_ ? "" : "\n");
}

void printCampaignReport(const Campaign& campaign, std::span<const StoredFinding> stored_findings) {
  llvm::raw_ostream& out = llvm::outs();
  for (const StoredFinding& stored_finding : stored_findings) {
    if (stored_finding.level == Level::Note) continue;
    out << "\n"
        << formatHeadline(campaign, stored_finding) << "\nin "
        << replaceControlCharacters(stored_finding.directory) << "\n"
        << replaceControlCharacters(
               llvm::expectedToOptional(readText(stored_finding.directory + "/" + kExplanationFile))
                   .value_or("") +
               formatBlameAndResults(stored_finding));
  }

  constexpr const char* kRowFormat = "{0,-10} {1,12:N} {2,12:N} {3,10} {4,10:N} {5,8:N}\n";
  out << std::format("\n{:<10} {:>12} {:>12} {:>10} {:>10} {:>8}\n", "target", "cases", "per CPU s",
                     "mean size", "unchecked", "skipped");
  for (const FuzzTarget* target : campaign.getOptions().targets) {
    const TargetStatistics& statistics = campaign.getStatistics(*target);
    const uint64_t cases = statistics.case_count;
    out << llvm::formatv(kRowFormat, target->name, cases,
                         cases * 1'000'000 / std::max<uint64_t>(statistics.cpu_microseconds, 1),
                         statistics.instruction_count / std::max<uint64_t>(cases, 1),
                         statistics.unchecked_count.load(), statistics.skipped_count.load());
  }

  out << "\n";
  for (const StoredFinding& stored_finding : stored_findings) {
    out << std::format("{:>6.1f} s  {}\n", stored_finding.discovery_seconds,
                       formatHeadline(campaign, stored_finding));
  }
  const auto known_count = std::ranges::count_if(
      stored_findings,
      [&](const StoredFinding& stored_finding) { return campaign.isKnownFinding(stored_finding); });
  out << std::format("{} new and {} known findings in {}\n", stored_findings.size() - known_count,
                     known_count, campaign.getStore().getConfirmedDirectory());
  out << "The report is " << campaign.getOptions().output_directory << "/" << kHtmlReportFile
      << "\n";
  if (const size_t count = listDirectory(campaign.getStore().getUnconfirmedDirectory()).size();
      count != 0) {
    out << std::format("{} more, which the stock tools do not reproduce, in {}\n", count,
                       campaign.getStore().getUnconfirmedDirectory());
  }
  for (const auto& [target, reason] : campaign.findCoverageGaps())
    out << "unchecked: " << target->name << " " << replaceControlCharacters(reason) << "\n";
}

void printCampaignJsonReport(const Campaign& campaign,
                             std::span<const StoredFinding> stored_findings) {
  const std::vector<StoredFinding> variants =
      llvm::expectedToOptional(loadStoredFindings(campaign.getStore().getVariantsDirectory()))
          .value_or(std::vector<StoredFinding>());
  llvm::json::Array findings;
  for (const StoredFinding& stored_finding : stored_findings) {
    llvm::json::Object finding = toJson(stored_finding);
    finding["file"] = toJsonString(stored_finding.directory + "/" + stored_finding.file);
    finding["function"] = stored_finding.target->function_name;
    finding["known"] = campaign.isKnownFinding(stored_finding);
    finding["path"] = toJsonString(stored_finding.directory);
    llvm::json::Array variant_signatures;
    for (const StoredFinding& variant : variants) {
      if (isVariantFinding(variant, stored_finding))
        variant_signatures.push_back(toJsonString(variant.signature));
    }
    finding["variants"] = std::move(variant_signatures);
    findings.push_back(std::move(finding));
  }
  llvm::json::Object targets;
  for (const FuzzTarget* target : campaign.getOptions().targets) {
    const TargetStatistics& statistics = campaign.getStatistics(*target);
    targets[std::string(target->name)] =
        llvm::json::Object{{"cases", statistics.case_count.load()},
                           {"instructions", statistics.instruction_count.load()},
                           {"unchecked", statistics.unchecked_count.load()},
                           {"skipped", statistics.skipped_count.load()},
                           {"obligations", statistics.obligation_count.load()},
                           {"unchecked_obligations", statistics.unchecked_obligation_count.load()},
                           {"cpu_seconds", toSeconds(statistics.cpu_microseconds)}};
  }
  llvm::json::Array unchecked;
  for (const auto& [target, reason] : campaign.findCoverageGaps()) {
    unchecked.push_back(llvm::json::Object{{"target", std::string(target->name)},
                                           {"reason", toJsonString(reason)}});
  }
  llvm::json::Object summary{
      {"functions", sumStatistic(campaign, &TargetStatistics::input_count)},
      {"instructions", sumStatistic(campaign, &TargetStatistics::instruction_count)},
      {"hazards", std::ranges::count(stored_findings, Level::Hazard, &StoredFinding::level)},
      {"crashes", std::ranges::count(stored_findings, Level::Crash, &StoredFinding::level)},
      {"disputed", std::ranges::count(stored_findings, Level::Disputed, &StoredFinding::level)},
      {"unchecked", sumStatistic(campaign, &TargetStatistics::unchecked_count)},
      {"skipped", sumStatistic(campaign, &TargetStatistics::skipped_count)},
      {"unconfirmed", listDirectory(campaign.getStore().getUnconfirmedDirectory()).size()},
      {"cases", sumStatistic(campaign, &TargetStatistics::case_count)},
      {"cpu_seconds", toSeconds(getChildrenCpuTime().count())},
      {"seed", campaign.getOptions().seed},
      {"targets", std::move(targets)}};
  llvm::outs() << toText(llvm::json::Object{{"version", kFormatVersion},
                                            {"findings", std::move(findings)},
                                            {"unchecked", std::move(unchecked)},
                                            {"summary", std::move(summary)}});
}

}  // namespace waitfuzz
