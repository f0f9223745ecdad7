#include "src/fuzzer_runtime/statistics.h"

#include <algorithm>

#include "src/support/files.h"

namespace waitfuzz {
namespace {

namespace fs = llvm::sys::fs;

std::string getStatisticsPath(const std::string& campaign_directory) {
  return campaign_directory + "/tally";
}
size_t getStatisticsFileSize() { return getFuzzTargets().size() * sizeof(TargetStatistics); }

}  // namespace

void TargetStatistics::addResult(const CheckResult& result) {
  ++input_count;
  // After a crash no case of the input is checked. The crash is reported as a finding instead.
  const uint64_t skipped_case_count =
      result.crash ? result.case_count : std::min(result.case_count, result.skipped_case_count);
  case_count += result.case_count - skipped_case_count;
  instruction_count += result.instruction_count;
  obligation_count += result.obligation_count;
  unchecked_obligation_count += result.unchecked_obligation_count;
  for (const auto& [rule, family] : result.covered_rules)
    ++rule_coverage[toIndex(rule)][getFamilyIndex(*family)];
  if (skipped_case_count != 0) skipped_count += skipped_case_count;
  if (result.unchecked_reason.empty() && !result.crash) return;
  unchecked_count += std::min(result.unchecked_case_count, result.case_count - skipped_case_count);
  if (has_unchecked_reason.exchange(true)) return;
  (result.crash ? makeCrashFinding(*result.crash).violation.message : result.unchecked_reason)
      .copy(unchecked_reason.data(), unchecked_reason.size() - 1);
}

llvm::Expected<CampaignStatistics> CampaignStatistics::createFile(
    const std::string& campaign_directory) {
  if (llvm::Error error =
          writeFile(getStatisticsPath(campaign_directory), std::string(getStatisticsFileSize(), 0)))
    return error;
  return openFile(campaign_directory);
}

llvm::Expected<CampaignStatistics> CampaignStatistics::openFile(
    const std::string& campaign_directory) {
  llvm::Expected<fs::file_t> file = fs::openNativeFileForReadWrite(
      getStatisticsPath(campaign_directory), fs::CD_OpenExisting, fs::OF_None);
  if (!file) return llvm::createFileError(getStatisticsPath(campaign_directory), file.takeError());
  std::error_code error;
  fs::mapped_file_region region(*file, fs::mapped_file_region::readwrite, getStatisticsFileSize(),
                                0, error);
  std::ignore = fs::closeFile(*file);
  if (error) return llvm::createFileError(getStatisticsPath(campaign_directory), error);
  return CampaignStatistics(std::move(region));
}

TargetStatistics& CampaignStatistics::getTargetStatistics(const FuzzTarget& target) const {
  const auto target_index = std::ranges::find(getFuzzTargets(), &target) - getFuzzTargets().begin();
  return reinterpret_cast<TargetStatistics*>(region_.data())[target_index];
}

}  // namespace waitfuzz
