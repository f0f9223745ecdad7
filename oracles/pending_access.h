// A register read or write that an issued instruction has not performed yet.
#pragma once

#include <array>
#include <compare>
#include <cstdint>

#include "oracles/function.h"

namespace waitfuzz {

enum class PendingKind : uint8_t {
  Result,     // The instruction will write the register unit.
  Source,     // The instruction may still read the register unit.
  Unknown,    // Any result of the caller.
  Operation,  // The register unit is a pseudo-register for the operation itself.
};

// Contains only what a conflict depends on, so that equal pending accesses of different
// instructions can be merged.
struct PendingAccess {
  // The access completes when its event in any of these queues retires. A suggested wait is for the
  // first queue.
  std::array<Queue, 3> queues;
  PendingKind pending_kind;
  Kind producer_kind;
  uint8_t halves;
  // The producer's kFlatEncoded, kPointSample and kAtomic flags.
  uint8_t flags;
  // For HAZ-SCC: a wait on this barrier also completes the access. Otherwise kNoBarrier.
  int8_t barrier_id;

  static constexpr int8_t kNoBarrier = 127;

  Queue getPrimaryQueue() const { return queues[0]; }
  bool isCompletedBy(const Instruction& instruction) const {
    return instruction.kind == Kind::BarrierWait && instruction.immediate == barrier_id;
  }
  auto operator<=>(const PendingAccess&) const = default;
};

}  // namespace waitfuzz
