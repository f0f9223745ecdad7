// Signatures of known bugs that need more than the general attributes to be recognized. Each
// function returns std::nullopt if no pattern matches.
#pragma once

#include <optional>

#include "src/validate/compute_signature.h"

namespace waitfuzz {

// For a hazard whose general signature is its rule and its producer. `producer_attribute` names
// that producer.
std::optional<Signature> matchRulePattern(const Function& function, const Hazard& hazard,
                                          const Path& path, const std::string& producer_attribute);

// For a hazard on a register. These bugs occur with most classes of producer and consumer.
std::optional<Signature> matchRegisterPattern(const Function& function, const Hazard& hazard,
                                              const Path& path,
                                              const CaseAttributes& case_attributes);

// For a hazard on `counter` where the compiler relied on a count. `is_counter_full`: the events on
// `path` could fill the counter.
std::optional<Signature> matchCountPattern(const Function& function, const Path& path,
                                           Counter counter, bool is_counter_full,
                                           const CaseAttributes& case_attributes);

// The attribute that separates the two known violations of MARK-SEQ.
const char* classifyMarkViolation(const Function& function, const ObligationViolation& violation);

// The scheduler clusters exports across any other instruction. If `function` has an export, a
// signature of a reordering therefore keeps only the attribute "export".
void matchExportReordering(const Function& function, Signature& signature);

}  // namespace waitfuzz
