// The one entry point that runs the oracles for machine code on a function. `check`, `verify` and
// the fuzz targets all call it, and differ only in their options.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "oracles/function.h"
#include "oracles/hazard.h"

namespace waitfuzz {

struct AnalysisOptions {
  // Removes hazards that need an infeasible path or overlapping lanes. This costs time only if
  // there are hazards.
  bool prunes_paths = true;
  // Checks the barrier events too. The function must be a whole kernel.
  bool checks_barriers = false;
  // The function was written for a revision of the instruction set that the decoder does not know.
  bool has_undecodable_instruction = false;
  // Whether a scalar load may be naturally aligned (Dispute::AlignedScalarLoad). If empty, none is.
  std::function<bool(const Instruction&)> may_be_aligned;
  // Whether the m0-indexed `operand` of an instruction reaches `unit`, or std::nullopt if that is
  // unknown. If empty, it is always unknown.
  std::function<std::optional<bool>(const Instruction&, RegisterRange operand, RegisterUnit unit)>
      reaches_indexed_unit;
};

struct AnalysisResult {
  // The function that the instruction indices of `hazards` and `unresolved_hazards` refer to: the
  // argument, or `pruned_function`.
  const Function* function;
  std::unique_ptr<const Function> pruned_function;
  // The register hazards in the order of their consumers, and then the barrier hazards.
  std::vector<Hazard> hazards;
  // Hazards that depend on an unknown m0. If there is one, the function is unchecked.
  std::vector<Hazard> unresolved_hazards;
  // For each instruction of the argument, the queues that may have a pending access before it.
  std::vector<QueueSet> pending_queues;
};

// `function` must be annotated, and must outlive the result.
AnalysisResult analyzeFunction(const Function& function, const AnalysisOptions& options = {});

}  // namespace waitfuzz
