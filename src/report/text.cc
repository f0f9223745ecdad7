#include <algorithm>

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

#include "src/report/report.h"
#include "src/support/format.h"

namespace waitfuzz {
namespace {

// In a group of similar findings, the first kMaxDetailedFindings are printed in full, followed by
// up to kMaxLocations locations.
constexpr size_t kMaxDetailedFindings = 3;
constexpr size_t kMaxLocations = 8;

size_t getIndentWidth(const Location& location) {
  return std::min(location.text.find_first_not_of(" \t"), location.text.size());
}

std::string toString(const Location& location) {
  std::string text =
      location.member.empty() ? location.file : location.file + "(" + location.member + ")";
  if (location.line != 0)
    text += std::format(":{}:{}", location.line, getIndentWidth(location) + 1);
  if (location.line == 0 && location.address) text += std::format(":{:#x}", *location.address);
  return replaceControlCharacters(text);
}

std::string formatCount(uint64_t count, const char* noun) {
  return llvm::formatv("{0:N} {1}{2}", count, noun, count == 1 ? "" : "s");
}

// Prints the location and the message, then the source line and a caret.
void printNote(llvm::raw_ostream& out, const Note& note, std::string_view severity) {
  constexpr size_t kMaxWidth = 300;
  out << toString(note.location) << ": " << severity << ": "
      << replaceControlCharacters(note.message) << "\n";
  const llvm::StringRef line = llvm::StringRef(note.location.text).take_front(kMaxWidth).rtrim();
  if (line.empty()) return;
  out << replaceControlCharacters(line) << "\n";
  if (note.location.line != 0) out << line.take_front(getIndentWidth(note.location)) << "^\n";
}

void printRepeats(llvm::raw_ostream& out, llvm::ArrayRef<Location> repeats) {
  out << "same root cause: " << formatCount(repeats.size(), "more instruction");
  const char* separator = ", at ";
  for (const Location& location : repeats.take_front(kMaxLocations)) {
    out << std::exchange(separator, ", ")
        << (location.line != 0 ? std::format("line {}", location.line)
                               : std::format("{:#x}", location.address.value_or(0)));
  }
  out << (repeats.size() > kMaxLocations ? ", ...\n" : "\n");
}

void printSimilarFindings(llvm::raw_ostream& out, llvm::ArrayRef<const Finding*> similar_findings) {
  for (const Finding* finding : similar_findings.take_front(kMaxDetailedFindings)) {
    printFinding(out, *finding);
    out << "\n";
  }
  if (similar_findings.size() <= kMaxDetailedFindings) return;
  similar_findings = similar_findings.drop_front(kMaxDetailedFindings);
  uint64_t total = 0;
  for (const Finding* finding : similar_findings) total += finding->getInstructionCount();
  out << formatCount(total, "more instruction") << " with a similar finding, from "
      << formatCount(similar_findings.size(), "root cause") << ":\n";
  for (const Finding* finding : similar_findings.take_front(kMaxLocations)) {
    out << "  " << toString(finding->violation.location) << ": " << finding->needed << "\n";
  }
  out << (similar_findings.size() > kMaxLocations ? "  ... --format json lists them all\n\n"
                                                  : "\n");
}

}  // namespace

std::string replaceControlCharacters(llvm::StringRef text) {
  std::string result = text.str();
  std::ranges::replace_if(
      result, [](unsigned char c) { return (c < ' ' && c != '\t' && c != '\n') || c == 0x7f; },
      '?');
  // The C1 controls, in UTF-8.
  for (size_t i = 0; i + 1 < result.size(); ++i) {
    if (result[i] == '\xc2' && (result[i + 1] & 0xe0) == 0x80) result[i] = result[i + 1] = '?';
  }
  return result;
}

void printFinding(llvm::raw_ostream& out, const Finding& finding) {
  Note violation = finding.violation;
  violation.message +=
      std::format(" [{}{}{}]", getId(finding.rule),
                  finding.dispute == Dispute::None ? "" : ", disputed: ", getName(finding.dispute));
  printNote(out, violation, getSeverity(finding.level));
  for (const Note& note : finding.notes) printNote(out, note, "note");
  if (!finding.function.empty())
    out << "in: " << replaceControlCharacters(finding.function) << " (" << finding.mcpu << ")\n";
  if (!finding.path.empty()) out << "path: " << finding.path.toString() << "\n";
  if (!finding.needed.empty()) out << "needed: " << finding.needed << "\n";
  if (!finding.repeats.empty()) printRepeats(out, finding.repeats);
}

void printText(llvm::raw_ostream& out, const Report& report) {
  // Failing levels are printed last, so that they stay visible in a terminal.
  for (const Level level : {Level::Note, Level::Disputed, Level::Hazard, Level::Crash}) {
    llvm::MapVector<llvm::StringRef, std::vector<const Finding*>> patterns;
    for (const Finding& finding : report.findings) {
      if (finding.level == level) patterns[finding.similarity_key].push_back(&finding);
    }
    for (const auto& [pattern, similar_findings] : patterns)
      printSimilarFindings(out, similar_findings);
  }
  for (auto [reason, function] : report.unchecked) {
    reason.message = (function.empty() ? "not checked: " : function + " is not fully checked: ") +
                     reason.message;
    printNote(out, reason, "warning");
  }
  out << llvm::formatv("{0}, {1}: {2}, {3:N} disputed, {4:N} unchecked",
                       formatCount(report.function_count, "function"),
                       formatCount(report.instruction_count, "instruction") +
                           (report.obligation_count == 0
                                ? ""
                                : ", " + formatCount(report.obligation_count, "obligation")),
                       formatCount(report.countFindings(Level::Hazard), "hazard"),
                       report.countFindings(Level::Disputed), report.unchecked.size());
  if (const uint64_t crash_count = report.countFindings(Level::Crash))
    out << ", " << crash_count << " crashed";
  if (const uint64_t note_count = report.countFindings(Level::Note))
    out << ", " << formatCount(note_count, "note");
  if (report.suppressed_count != 0) out << ", " << report.suppressed_count << " suppressed";
  if (!report.errors.empty())
    out << ", " << formatCount(report.errors.size(), "input") << " not read";
  if (!report.gpus.empty()) out << " (" << llvm::join(report.gpus, ", ") << ")";
  out << "\n";
}

}  // namespace waitfuzz
