// The barrier hardware of one workgroup (docs/hardware-model.md#barriers), run under every
// interleaving of its waves.
//
// A wave is a list of operations, with its loops unrolled. Only barrier events are interleaved: an
// LDS access is considered pending from the preceding barrier event until a wait retires it. Waves
// with the same operations are symmetric, so states that differ only by a permutation of them are
// merged.
//
// The workgroup is assumed to be the only one in its cluster.
#pragma once

#include <cstddef>
#include <cstdint>
#include <expected>
#include <optional>
#include <string>
#include <vector>

#include "oracles/barriers/event_order.h"
#include "oracles/rules.h"
#include "oracles/state_limit.h"

namespace waitfuzz {

struct WaveOperation {
  enum class Kind : uint8_t { Barrier, Read, Write, Retire };

  Kind kind = Kind::Barrier;
  BarrierEvent event{};
  // For Read and Write, the LDS slot (below 32), or -1 if no other wave accesses it. For Retire,
  // the number of accesses that stay pending.
  int32_t operand = 0;
  uint32_t line = 0;  // For reports only.

  bool operator==(const WaveOperation&) const = default;
};

using Protocol = std::vector<std::vector<WaveOperation>>;

struct ProtocolViolation {
  Rule rule;  // Rule::BarHang, Rule::BarUb, or Rule::MmLdsbar for a race.
  std::string message;
  uint32_t line = 0;
  // The barrier events that lead to the failure, one line each, with a column for each wave.
  std::string schedule;
};

// The value is std::nullopt if every interleaving is safe.
using ProtocolResult = std::expected<std::optional<ProtocolViolation>, StateLimitExceeded>;

ProtocolResult exploreProtocol(const Protocol& protocol, size_t max_states = 2'000'000);

}  // namespace waitfuzz
