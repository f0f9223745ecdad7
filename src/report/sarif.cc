// SARIF 2.1.0
#include <set>

#include "llvm/ADT/StringExtras.h"

#include "src/report/report.h"
#include "src/report/rule_explanation.h"
#include "src/support/json.h"

namespace waitfuzz {
namespace {

using llvm::json::Array;
using llvm::json::Object;

std::string toUri(llvm::StringRef path) {
  std::string uri = path.starts_with("/") ? "file://" : "";
  for (const char c : path) {
    uri += llvm::isAlnum(c) || llvm::StringRef("/-._~").contains(c)
               ? std::string(1, c)
               : "%" + llvm::toHex(llvm::StringRef(&c, 1));
  }
  return uri;
}

// Escapes brackets, which SARIF would interpret as an embedded link (3.11.6).
Object makeSarifMessage(llvm::StringRef text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '[' || c == ']' || c == '\\') escaped += '\\';
    escaped += c;
  }
  return Object{{"text", toJsonString(escaped)}};
}

Object makeSarifLocation(const Location& location, const std::string& function) {
  Object physical{{"artifactLocation", Object{{"uri", toUri(location.file)}}}};
  if (location.line != 0) {
    physical["region"] = Object{{"startLine", location.line},
                                {"snippet", Object{{"text", toJsonString(location.text)}}}};
  } else if (location.address) {
    physical["address"] =
        Object{{"absoluteAddress", *location.address}, {"name", toJsonString(location.member)}};
  }
  Object sarif_location{{"physicalLocation", std::move(physical)}};
  if (!function.empty())
    sarif_location["logicalLocations"] =
        Array{Object{{"name", toJsonString(function)}, {"kind", "function"}}};
  return sarif_location;
}

Object makeSarifResult(const Finding& finding) {
  Array related;
  const auto add_related_location = [&](const Location& location, llvm::StringRef text) {
    Object sarif_location = makeSarifLocation(location, "");
    sarif_location["id"] = related.size();
    sarif_location["message"] = makeSarifMessage(text);
    related.push_back(std::move(sarif_location));
  };
  for (const Note& note : finding.notes) add_related_location(note.location, note.message);
  for (const Location& location : finding.repeats)
    add_related_location(location, "the same root cause");
  return Object{
      {"ruleId", llvm::StringRef(getId(finding.rule))},
      {"level", std::string(getSeverity(finding.level))},
      {"message", makeSarifMessage(finding.violation.message +
                                   (finding.needed.empty() ? "" : ". Needed: " + finding.needed))},
      {"locations", Array{makeSarifLocation(finding.violation.location, finding.function)}},
      {"relatedLocations", std::move(related)},
      {"occurrenceCount", finding.getInstructionCount()},
      {"properties",
       Object{
           {"needed", finding.needed}, {"path", finding.path.toString()}, {"mcpu", finding.mcpu}}}};
}

// A reportingDescriptor (3.49).
Object makeRuleDescriptor(Rule rule) {
  const RuleInfo& info = getRuleInfo(rule);
  Object description = makeSarifMessage(getPlainDescription(rule));
  description["markdown"] = llvm::StringRef(info.description);
  return Object{
      {"id", llvm::StringRef(info.id)},
      {"fullDescription", std::move(description)},
      {"help", makeSarifMessage(explainRule(rule))},
      {"defaultConfiguration", Object{{"level", llvm::StringRef(getSeverity(info.level))}}}};
}

}  // namespace

void printSarif(llvm::raw_ostream& out, const Report& report) {
  std::set<Rule> reported_rules;
  Array results;
  for (const Finding& finding : report.findings) {
    reported_rules.insert(finding.rule);
    results.push_back(makeSarifResult(finding));
  }
  Array rules;
  for (const Rule rule : reported_rules) rules.push_back(makeRuleDescriptor(rule));
  Array notifications;
  for (const auto& [reason, function] : report.unchecked) {
    notifications.push_back(
        Object{{"level", "warning"},
               {"message", makeSarifMessage("not checked: " + reason.message)},
               {"locations", Array{makeSarifLocation(reason.location, function)}}});
  }
  for (const std::string& error : report.errors)
    notifications.push_back(Object{{"level", "error"}, {"message", makeSarifMessage(error)}});
  for (const std::string& warning : report.warnings)
    notifications.push_back(Object{{"level", "warning"}, {"message", makeSarifMessage(warning)}});
  Object run{
      {"properties", Object{{"mcpus", Array(report.gpus)}}},
      {"tool", Object{{"driver", Object{{"name", "waitfuzz"}, {"rules", std::move(rules)}}}}},
      {"invocations", Array{Object{{"executionSuccessful", report.errors.empty()},
                                   {"toolExecutionNotifications", std::move(notifications)}}}},
      {"results", std::move(results)}};
  out << toText(Object{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                       {"version", "2.1.0"},
                       {"runs", Array{std::move(run)}}});
}

}  // namespace waitfuzz
