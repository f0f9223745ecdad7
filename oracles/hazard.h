// A hazard: an instruction that may execute before an operation that it depends on has retired.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "oracles/function.h"
#include "oracles/pending_access.h"
#include "oracles/rules.h"

namespace waitfuzz {

struct Hazard {
  Rule rule;
  Dispute dispute = Dispute::None;
  // The consumer's operand is indexed by an unknown m0, so it may or may not reach `unit`.
  bool is_indexed = false;
  uint32_t consumer;  // The index of the instruction that lacks a wait.
  uint32_t producer;  // The index of the pending instruction, or kCaller.
  // The weakest wait before the consumer that completes the pending access. Empty if no wait fixes
  // the hazard.
  Wait needed;

  // Set by the scoreboard.
  PendingAccess pending_access{};
  RegisterUnit unit = 0;
  bool overwrites = false;

  // Set by a sequence rule, which has no pending access.
  std::string_view message;
  std::string_view suggested_fix;
  Path path;

  bool isFirm() const { return dispute == Dispute::None && !is_indexed; }
};

// Returns text such as "v3 is read before the operation that writes it has retired".
std::string describeHazard(const Hazard& hazard);
// Returns text such as "still pending on vmcnt".
std::string describeProducer(const Function& function, const Hazard& hazard);

}  // namespace waitfuzz
