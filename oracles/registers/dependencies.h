// The register rules, each stated for one pair of instructions.
//
// A pending instruction has pending accesses: to the registers that it will write, and to those
// that it has yet to read. An access of a later instruction may conflict with a pending access. The
// scoreboard and the simulator differ only in how they compute which accesses may still be pending.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "oracles/function.h"
#include "oracles/pending_access.h"
#include "oracles/rules.h"

namespace waitfuzz {

struct PendingRange {
  RegisterUnit first;
  uint8_t count;
  PendingAccess pending_access;
};

// Replaces `pending_ranges` with those of instruction `index`, which may be kCaller.
void findPendingAccesses(const Function& function, uint32_t index,
                         std::vector<PendingRange>& pending_ranges);

struct Access {
  // The register units whose pending accesses may conflict.
  RegisterUnit first;
  uint16_t count;
  RegisterRange operand;
  bool writes;
};

// Replaces `accesses` with those of `instruction`. Reads precede writes.
void findAccesses(const Function& function, const Instruction& instruction,
                  std::vector<Access>& accesses);

// Whether `access` replaces `pending_access` on a register unit that both cover. VALU writes to one
// register are interlocked, so a wait for the last write also covers the earlier ones (XP-VAVDST).
bool supersedesPendingAccess(const Instruction& instruction, const Access& access,
                             const PendingAccess& pending_access);

struct Conflict {
  Rule rule;
  Dispute dispute = Dispute::None;
  bool is_indexed = false;  // As in Hazard.
};

std::optional<Conflict> findConflict(const Function& function, const PendingAccess& pending_access,
                                     const Instruction& consumer, const Access& access);

}  // namespace waitfuzz
