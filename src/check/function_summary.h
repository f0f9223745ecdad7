// The hazards of one function by their offsets, so that the function can be freed.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "src/lift/function_discovery.h"
#include "src/report/hazard_finding.h"

namespace waitfuzz {

// The firm hazards of one instruction, or its disputed ones if none is firm.
struct InstructionHazards {
  HazardSummary summary;
  // Ranges of offsets. Empty for all but the first few consumers of one producer.
  std::vector<Range> path;
  uint64_t producer_offset;  // kCaller if the producer is the caller.
  std::string similarity_key;
};

struct FunctionSummary {
  const Section* section;
  llvm::StringRef name;
  Modes modes;
  size_t instruction_count;
  std::vector<InstructionHazards> hazards;  // Sorted by offset.
  std::string unchecked_reason;
  uint32_t unchecked_offset;
  std::vector<ByteRange> ranges;
};

// `lifted` is a function of `code`.
FunctionSummary summarizeFunction(const Code& code, LiftedFunction& lifted);

}  // namespace waitfuzz
