// Converts the oracles' hazards to findings.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLFunctionalExtras.h"

#include "oracles/hazard.h"
#include "src/report/finding.h"

namespace waitfuzz {

// The hazards of one instruction. It names instructions by their positions, which are offsets or
// lines, so the function can be freed.
struct HazardSummary {
  Rule rule;
  Dispute dispute;
  uint32_t position;
  std::string message;
  // The one wait that removes all of the hazards, or another fix.
  std::string needed;
  // The position of each producer, with its note.
  std::vector<std::pair<uint32_t, std::string>> producers;
};

// `hazards` have the same consumer, and the first gives the rule. `position` is Instruction::offset
// or Instruction::line.
HazardSummary summarizeHazards(const Function& function, std::span<const Hazard* const> hazards,
                               uint32_t Instruction::* position);

// Makes a note with `message` at the instruction at `position`.
using Locator = llvm::function_ref<Note(uint32_t position, std::string message)>;

// The caller adds the path.
Finding makeFinding(const HazardSummary& summary, Locator locator);

}  // namespace waitfuzz
