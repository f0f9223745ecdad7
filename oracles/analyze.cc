#include "oracles/analyze.h"

#include <algorithm>
#include <utility>

#include "oracles/analysis/infeasible_paths.h"
#include "oracles/barriers/event_order.h"
#include "oracles/registers/disjoint_lanes.h"
#include "oracles/registers/sequence_rules.h"
#include "oracles/scoreboard.h"

namespace waitfuzz {
namespace {

std::optional<bool> reachesIndexedUnit(const Function& function, const Hazard& hazard,
                                       const AnalysisOptions& options) {
  const Instruction& consumer = function.instructions[hazard.consumer];
  const auto operands =
      hazard.overwrites ? function.getWrites(consumer) : function.getReads(consumer);
  const auto operand =
      std::ranges::find_if(operands, [](RegisterRange other) { return other.indexed; });
  if (!options.reaches_indexed_unit || operand == operands.end()) return std::nullopt;
  return options.reaches_indexed_unit(consumer, *operand, hazard.unit);
}

void applyDisputes(const Function& function, const AnalysisOptions& options, Hazard& hazard) {
  if (options.has_undecodable_instruction && hazard.isFirm() &&
      getRuleInfo(hazard.rule).hasFlag(kDependsOnRevision))
    hazard.dispute = Dispute::UnknownRevision;
  if (isSingleScalarLoad(hazard) && options.may_be_aligned &&
      options.may_be_aligned(function.instructions[hazard.consumer]))
    hazard.dispute = Dispute::AlignedScalarLoad;
}

}  // namespace

AnalysisResult analyzeFunction(const Function& function, const AnalysisOptions& options) {
  thread_local Scoreboard scoreboard;
  auto [hazards, pending_queues] = scoreboard.checkFunction(function);
  AnalysisResult result{.function = &function, .pending_queues = std::move(pending_queues)};
  if (options.prunes_paths && !hazards.empty()) {
    result.pruned_function = removeInfeasiblePaths(function, hazards, [](const Function& copy) {
      return scoreboard.checkFunction(copy).hazards;
    });
    if (result.pruned_function) result.function = result.pruned_function.get();
    removeDisjointLaneHazards(*result.function, hazards);
    markTripCountDisputes(*result.function, hazards);
  }
  if (options.checks_barriers) hazards.append_range(findBarrierHazards(*result.function));

  for (Hazard& hazard : hazards) {
    const std::optional<bool> is_reached =
        hazard.is_indexed ? reachesIndexedUnit(*result.function, hazard, options) : true;
    if (!is_reached) result.unresolved_hazards.push_back(hazard);
    if (is_reached == true) hazard.is_indexed = false;
    applyDisputes(*result.function, options, hazard);
  }
  std::erase_if(hazards, std::mem_fn(&Hazard::is_indexed));
  result.hazards = std::move(hazards);
  return result;
}

}  // namespace waitfuzz
