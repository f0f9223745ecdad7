#include "src/support/json.h"

#include "src/report/report.h"

namespace waitfuzz {
namespace {

void writeLocation(llvm::json::OStream& json, const Location& location) {
  json.attribute("file", toJsonString(location.file));
  if (!location.member.empty()) json.attribute("member", toJsonString(location.member));
  if (location.line != 0) json.attribute("line", location.line);
  if (location.line == 0 && location.address) json.attribute("address", *location.address);
  if (!location.text.empty())
    json.attribute("instruction", toJsonString(llvm::StringRef(location.text).trim()));
}

template <typename Items, typename Write>
void writeObjects(llvm::json::OStream& json, llvm::StringRef name, const Items& items,
                  Write write) {
  json.attributeArray(name, [&] {
    for (const auto& item : items) json.object([&] { write(item); });
  });
}

void writeFinding(llvm::json::OStream& json, const Finding& finding) {
  json.attribute("rule", llvm::StringRef(getId(finding.rule)));
  json.attribute("level", llvm::StringRef(getName(finding.level)));
  if (finding.dispute != Dispute::None)
    json.attribute("dispute", llvm::StringRef(getName(finding.dispute)));
  writeLocation(json, finding.violation.location);
  json.attribute("function", toJsonString(finding.function));
  json.attribute("mcpu", finding.mcpu);
  json.attribute("message", toJsonString(finding.violation.message));
  json.attribute("needed", finding.needed);
  json.attribute("path", finding.path.toString());
  writeObjects(json, "notes", finding.notes, [&](const Note& note) {
    writeLocation(json, note.location);
    json.attribute("message", toJsonString(note.message));
  });
  json.attribute("count", finding.getInstructionCount());
  writeObjects(json, "repeats", finding.repeats,
               [&](const Location& location) { writeLocation(json, location); });
}

}  // namespace

void printJson(llvm::raw_ostream& out, const Report& report) {
  llvm::json::OStream json(out, /*IndentSize=*/2);
  json.object([&] {
    json.attribute("version", kFormatVersion);
    writeObjects(json, "findings", report.findings,
                 [&](const Finding& finding) { writeFinding(json, finding); });
    writeObjects(json, "unchecked", report.unchecked, [&](const Unchecked& unchecked) {
      writeLocation(json, unchecked.reason.location);
      json.attribute("function", toJsonString(unchecked.function));
      json.attribute("reason", toJsonString(unchecked.reason.message));
    });
    json.attributeArray("errors", [&] {
      for (const std::string& error : report.errors) json.value(toJsonString(error));
    });
    json.attributeArray("warnings", [&] {
      for (const std::string& warning : report.warnings) json.value(toJsonString(warning));
    });
    json.attributeObject("summary", [&] {
      json.attribute("mcpus", llvm::json::Array(report.gpus));
      json.attribute("functions", report.function_count);
      json.attribute("instructions", report.instruction_count);
      json.attribute("hazards", report.countFindings(Level::Hazard));
      json.attribute("crashes", report.countFindings(Level::Crash));
      json.attribute("disputed", report.countFindings(Level::Disputed));
      json.attribute("notes", report.countFindings(Level::Note));
      json.attribute("unchecked", report.unchecked.size());
      json.attribute("suppressed", report.suppressed_count);
      json.attribute("obligations", report.obligation_count);
    });
  });
  out << "\n";
}

}  // namespace waitfuzz
