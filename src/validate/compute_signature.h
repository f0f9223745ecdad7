// Computes the signatures of machine-code failures, specific enough to distinguish different bugs.
#pragma once

#include <set>
#include <string>

#include "oracles/hazard.h"
#include "oracles/memory/obligation.h"
#include "src/program/program.h"
#include "src/report/signature.h"

namespace waitfuzz {

// Properties of the whole case that become attributes of its signatures.
using CaseAttributes = std::set<std::string>;
inline constexpr const char* kInputWait = "given-wait";
inline constexpr const char* kSoftWait = "soft-wait";
inline constexpr const char* kExpandedWaits = "expanded-waits";
inline constexpr const char* kPreciseMemory = "precise-memory";
// Returns the instruction selector, and the options that affect si-insert-waitcnts.
CaseAttributes computeCaseAttributes(const CompileOptions& options);

Signature computeSignature(const Function& function, const Hazard& hazard, const Path& path,
                           const CaseAttributes& case_attributes);

Signature computeSignature(const Function& function, const Obligation& obligation,
                           const ObligationViolation& violation,
                           const CaseAttributes& case_attributes);

}  // namespace waitfuzz
