#include "src/report/report.h"

#include <algorithm>
#include <iterator>

#include "llvm/Support/WithColor.h"

namespace waitfuzz {

void Report::appendReport(Report other) {
  std::ranges::move(other.findings, std::back_inserter(findings));
  std::ranges::move(other.unchecked, std::back_inserter(unchecked));
  std::ranges::move(other.errors, std::back_inserter(errors));
  std::ranges::move(other.warnings, std::back_inserter(warnings));
  gpus.merge(other.gpus);
  function_count += other.function_count;
  instruction_count += other.instruction_count;
  suppressed_count += other.suppressed_count;
  obligation_count += other.obligation_count;
}

uint64_t Report::countFindings(Level level) const {
  uint64_t total = 0;
  for (const Finding& finding : findings)
    total += finding.level == level ? finding.getInstructionCount() : 0;
  return total;
}

void printError(const std::string& message, llvm::raw_ostream& out) {
  llvm::outs().flush();
  llvm::WithColor::error(out, "waitfuzz") << replaceControlCharacters(message) << "\n";
}

void printReport(const Report& report, ReportFormat format, llvm::raw_ostream& out,
                 llvm::raw_ostream& messages) {
  for (const std::string& warning : report.warnings)
    llvm::WithColor::warning(messages, "waitfuzz") << replaceControlCharacters(warning) << "\n";
  for (const std::string& error : report.errors) printError(error, messages);
  if (format == ReportFormat::Json) printJson(out, report);
  if (format == ReportFormat::Sarif) printSarif(out, report);
  const bool has_read_input =
      report.function_count != 0 || !report.findings.empty() || !report.unchecked.empty();
  if (format == ReportFormat::Text && (has_read_input || report.errors.empty()))
    printText(out, report);
}

}  // namespace waitfuzz
