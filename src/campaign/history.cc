#include "src/campaign/history.h"

#include <cmath>

#include "llvm/Support/FileSystem.h"

#include "src/support/files.h"
#include "src/support/json.h"
#include "src/triage/stored_json.h"

namespace waitfuzz {
namespace {

// When this sample count is reached, every second sample is removed.
constexpr size_t kMaxSamples = 512;

llvm::json::Object toObject(const History::Counts& counts) {
  llvm::json::Object object;
  for (const auto& [name, count] : counts) object[name] = count;
  return object;
}

}  // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage): LLVM's mapper finds it by its argument's namespace.
bool fromJSON(const llvm::json::Value& value, History::Sample& sample, llvm::json::Path path) {
  llvm::json::ObjectMapper json(value, path);
  return json && json.map("seconds", sample.seconds) && json.map("programs", sample.program_count);
}

llvm::Expected<History> History::loadHistory(const std::string& campaign_directory) {
  History history;
  if (!llvm::sys::fs::exists(getPath(campaign_directory))) return history;
  llvm::Expected<std::string> text = readText(getPath(campaign_directory));
  if (!text) return text.takeError();
  const auto read_members = [&](llvm::json::ObjectMapper& json) {
    return json.map("seconds", history.seconds) && json.map("cases", history.case_counts) &&
           json.map("exercised", history.rule_coverage) && json.map("samples", history.samples);
  };
  if (llvm::Error error = readStoredJson(*text, getPath(campaign_directory), read_members))
    return error;
  return history;
}

llvm::Error History::saveHistory(const std::string& campaign_directory) const {
  llvm::json::Object rules;
  for (const auto& [rule, counts] : rule_coverage) rules[rule] = toObject(counts);
  llvm::json::Array json_samples;
  for (const Sample& sample : samples)
    json_samples.push_back(
        llvm::json::Object{{"seconds", sample.seconds}, {"programs", sample.program_count}});
  return writeFile(getPath(campaign_directory),
                   toText(llvm::json::Object{{"version", kFormatVersion},
                                             {"seconds", seconds},
                                             {"cases", toObject(case_counts)},
                                             {"exercised", std::move(rules)},
                                             {"samples", std::move(json_samples)}}));
}

void History::updateTotals(const History& previous_history,
                           const CampaignStatistics& campaign_statistics, double run_seconds) {
  seconds = previous_history.seconds + std::round(run_seconds * 8) / 8;
  case_counts = previous_history.case_counts;
  rule_coverage = previous_history.rule_coverage;
  int64_t program_count = 0;
  for (const FuzzTarget* target : getFuzzTargets()) {
    const TargetStatistics& statistics = campaign_statistics.getTargetStatistics(*target);
    const int64_t case_count = case_counts[std::string(target->name)] +=
        static_cast<int64_t>(statistics.case_count);
    // The cases of `counters` are tuples, and would dominate the total.
    if (target->stage != CompilerStage::MlirLowering) program_count += case_count;
    for (const auto [rule, counts] : llvm::zip(kRules, statistics.rule_coverage)) {
      for (const auto [family, count] : llvm::zip(getFamilies(), counts)) {
        if (count != 0)
          rule_coverage[std::string(getId(rule))][std::string(family.getName())] +=
              static_cast<int64_t>(count);
      }
    }
  }
  if (samples.size() >= kMaxSamples)
    std::erase_if(samples, [index = 0](const Sample&) mutable { return index++ % 2 != 0; });
  // Replace the last sample until it is far enough from its predecessor.
  if (samples.size() >= 2 && seconds - samples.end()[-2].seconds < seconds / kMaxSamples)
    samples.pop_back();
  samples.push_back({seconds, program_count});
}

}  // namespace waitfuzz
