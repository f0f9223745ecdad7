// The result of checking a user's files, and its output as text, JSON and SARIF.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "llvm/Support/raw_ostream.h"

#include "src/report/finding.h"

namespace waitfuzz {

struct Unchecked {
  Note reason;
  std::string function;
};

struct Report {
  std::vector<Finding> findings;
  std::vector<Unchecked> unchecked;
  // Errors for inputs that could not be read. Each names its file.
  std::vector<std::string> errors;
  // Warnings for inputs that were read, but possibly not as the user intended. Each names its file.
  std::vector<std::string> warnings;
  std::set<std::string> gpus;  // The targets that the code was checked for.
  uint64_t function_count = 0;
  uint64_t instruction_count = 0;
  uint64_t suppressed_count = 0;
  uint64_t obligation_count = 0;  // Includes the unchecked obligations.

  void appendReport(Report other);
  uint64_t countFindings(Level level) const;
};

enum class ReportFormat : uint8_t { Text, Json, Sarif };

// Returns the cursor to the start of a terminal's line, and erases the line.
inline constexpr const char* kClearLine = "\r\033[K";

// Replaces control characters with '?', so that an input file cannot send them to a terminal.
std::string replaceControlCharacters(llvm::StringRef text);

// Prints `finding` as a compiler's diagnostic. Its locations have their sources attached.
void printFinding(llvm::raw_ostream& out, const Finding& finding);

void printError(const std::string& message, llvm::raw_ostream& out = llvm::errs());

// Prints `report` to `out`, and its errors and warnings to `messages`.
void printReport(const Report& report, ReportFormat format, llvm::raw_ostream& out = llvm::outs(),
                 llvm::raw_ostream& messages = llvm::errs());

// These only count or list the report's errors and warnings. The caller prints them to standard
// error.
void printText(llvm::raw_ostream& out, const Report& report);
void printJson(llvm::raw_ostream& out, const Report& report);
void printSarif(llvm::raw_ostream& out, const Report& report);

}  // namespace waitfuzz
