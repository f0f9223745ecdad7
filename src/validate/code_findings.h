// Converts the oracles' results for one function to findings with signatures. The findings refer
// to instructions by Instruction::line.
#pragma once

#include <span>
#include <vector>

#include "oracles/analyze.h"
#include "oracles/memory/obligation.h"
#include "src/report/finding.h"
#include "src/validate/compute_signature.h"

namespace waitfuzz {

// One finding for each producer and rule. Later uses of the same result are omitted.
std::vector<Finding> makeHazardFindings(const AnalysisResult& analysis,
                                        const CaseAttributes& case_attributes);

// One finding for each violated obligation that is not conditional.
std::vector<Finding> validateObligations(const Function& function,
                                         std::span<const Obligation> obligations,
                                         const CaseAttributes& case_attributes);

// A finding for `origin`, with a note at its source line if that is known.
Finding makeObligationFinding(const ObligationOrigin& origin, Note violation);

// One note for each wait that could be weaker. A wait is considered only if `may_change` accepts
// it.
std::vector<Finding> makeSlackFindings(const Function& function,
                                       std::span<const Obligation> obligations,
                                       const std::function<bool(const Instruction&)>& may_change);

}  // namespace waitfuzz
