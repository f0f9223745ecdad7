#include "src/check/function_summary.h"

#include <algorithm>
#include <map>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

#include "oracles/analysis/witness_path.h"
#include "oracles/analyze.h"
#include "src/support/format.h"

namespace waitfuzz {
namespace {

// Greater than 1, since the first consumer may be suppressed.
constexpr unsigned kMaxPathsPerProducer = 4;

std::vector<Range> toOffsetRanges(const Function& function, const Path& path) {
  constexpr uint32_t kMaxInstructionBytes = 20;
  std::vector<Range> ranges;
  for (size_t i = 0; i < path.size(); ++i) {
    const uint32_t offset = function.instructions[path[i]].offset;
    const bool is_contiguous = i != 0 && offset > ranges.back().second &&
                               offset - ranges.back().second <= kMaxInstructionBytes &&
                               (function.instructions[path[i - 1]].kind != Kind::Branch ||
                                offset - ranges.back().second == 4);
    if (!is_contiguous) ranges.emplace_back(offset, offset);
    ranges.back().second = offset;
  }
  return ranges;
}

// Keeps, for each counter, the hazard that requires the lowest bound. On a tie, keeps the one with
// the youngest producer.
void keepStrongestHazards(const Function& function, std::vector<const Hazard*>& hazards) {
  const auto get_counter = [&](const Hazard* hazard) {
    return hazard->message.empty()
               ? int(function.family->getCounter(hazard->pending_access.getPrimaryQueue()))
               : -1;
  };
  std::ranges::sort(hazards, {}, [&](const Hazard* hazard) {
    return std::tuple(get_counter(hazard),
                      get_counter(hazard) < 0 ? 0 : hazard->needed[Counter(get_counter(hazard))],
                      hazard->consumer - hazard->producer);
  });
  hazards.erase(std::ranges::unique(hazards, {}, get_counter).begin(), hazards.end());
}

InstructionHazards summarizeInstruction(const Function& function,
                                        const std::vector<const Hazard*>& hazards) {
  const Hazard& first = *hazards.front();
  const Instruction& producer =
      function.instructions[first.producer == kCaller ? 0 : first.producer];
  return {.summary = summarizeHazards(function, hazards, &Instruction::offset),
          .producer_offset = first.producer == kCaller ? kCaller : producer.offset,
          .similarity_key =
              std::format("{} {} {} {}", getId(first.rule), getName(first.dispute),
                          producer.class_name, function.instructions[first.consumer].class_name)};
}

}  // namespace

FunctionSummary summarizeFunction(const Code& code, LiftedFunction& lifted) {
  Function& function = lifted.function;
  const bool was_checked = function.unchecked_reason.empty();
  annotateFinalCode(function);
  if (was_checked && !function.unchecked_reason.empty())
    lifted.unchecked_offset = function.instructions[function.unchecked_index].offset;
  FunctionSummary function_summary{lifted.section,
                                   lifted.name,
                                   function.modes,
                                   lifted.instruction_count,
                                   {},
                                   function.unchecked_reason,
                                   lifted.unchecked_offset,
                                   std::move(lifted.ranges)};
  const AnalysisResult analysis = analyzeFunction(
      function, {.checks_barriers = lifted.is_kernel,
                 .has_undecodable_instruction = lifted.has_undecodable_instruction,
                 // Machine code has no alignments, and a compiler emits only the aligned load.
                 .may_be_aligned = [&](const Instruction&) { return code.may_be_compiled; }});
  const Function& analyzed = *analysis.function;
  if (function_summary.unchecked_reason.empty() && !analysis.unresolved_hazards.empty()) {
    const Hazard& hazard = analysis.unresolved_hazards.front();
    function_summary.unchecked_reason = describeHazard(hazard);
    function_summary.unchecked_offset = analyzed.instructions[hazard.consumer].offset;
  }
  // Path pruning copies instructions, and the copies share their offset.
  std::map<uint32_t, std::vector<const Hazard*>> hazards_by_offset;
  for (const Hazard& hazard : analysis.hazards)
    hazards_by_offset[analyzed.instructions[hazard.consumer].offset].push_back(&hazard);
  llvm::DenseMap<uint64_t, unsigned> path_counts;
  for (auto& [offset, hazards] : hazards_by_offset) {
    if (llvm::any_of(hazards, std::mem_fn(&Hazard::isFirm)))
      std::erase_if(hazards, std::not_fn(&Hazard::isFirm));
    keepStrongestHazards(analyzed, hazards);
    InstructionHazards& instruction =
        function_summary.hazards.emplace_back(summarizeInstruction(analyzed, hazards));
    if (path_counts[instruction.producer_offset]++ < kMaxPathsPerProducer)
      instruction.path = toOffsetRanges(analyzed, findWitnessPath(analyzed, *hazards.front()));
  }
  return function_summary;
}

}  // namespace waitfuzz
