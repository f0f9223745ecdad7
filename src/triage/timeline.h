// The operations that are pending along a finding's path, for the timeline chart.
#pragma once

#include <string>
#include <vector>

#include "llvm/Support/JSON.h"

#include "src/program/program.h"
#include "src/report/finding.h"

namespace waitfuzz {

struct PendingInterval {
  std::string counter;
  // The index of the first row at which the operation is known to have retired, or -1 if it may
  // still be pending at the last row.
  int retirement_index = -1;
};

// One instruction on the path: it issues an operation, waits, or is the violating instruction.
struct TimelineRow {
  int line = 0;
  std::string text;
  std::vector<PendingInterval> pending_intervals;
  // This instruction issues the operation that causes the hazard.
  bool is_producer = false;
};

// Returns rows that end at the violating instruction, or no rows if `finding` is not located at an
// instruction of the output.
std::vector<TimelineRow> computeTimeline(const Finding& finding, const CompileOptions& options);

llvm::json::Value toJSON(const PendingInterval& interval);
llvm::json::Value toJSON(const TimelineRow& row);
bool fromJSON(const llvm::json::Value& value, PendingInterval& interval, llvm::json::Path path);
bool fromJSON(const llvm::json::Value& value, TimelineRow& row, llvm::json::Path path);

}  // namespace waitfuzz
