// Checks that machine code performs the barrier events of its source, in order and with their ids.
//
// Compilation does not preserve control-flow edges: the structurizer adds paths that no wave takes.
// So the source is divided into regions of straight-line code. Each starts with a marker, an
// s_sleep whose length is unique in the function. On every path from a marker to the next marker or
// to the end of the program, the machine code must perform exactly that region's events.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "oracles/function.h"
#include "oracles/hazard.h"

namespace waitfuzz {

inline constexpr int32_t kWorkgroupBarrierId = -1;  // BAR-IDS
inline constexpr int32_t kClusterBarrierId = -3;
// A workgroup has at most 32 waves, so six bits of the field in m0 are all that is needed (BAR-M0).
inline constexpr unsigned kMaxMemberCount = 63;

struct BarrierEvent {
  Kind kind;
  int32_t id = 0;  // 0 if the event has no id. A source program has its own named barrier ids.
  uint8_t member_count = 0;

  bool operator==(const BarrierEvent&) const = default;
};

std::string toString(BarrierEvent event);
BarrierEvent getBarrierEvent(const Instruction& instruction);
// Whether `instruction` performs `event`, ignoring the id of a named barrier. An unknown m0 matches
// any id and member count.
bool matchesBarrierEvent(BarrierEvent event, const Instruction& instruction);
bool isNamedBarrierOp(const Instruction& instruction);

// The events of one arrive-and-wait on the workgroup barrier (BAR-MONO, BAR-STATE).
std::vector<BarrierEvent> getWorkgroupBarrierEvents(const Family& family);

struct MarkedRegion {
  // std::nullopt for the region at the function's entry.
  std::optional<int32_t> marker;
  std::vector<BarrierEvent> events;
};

struct BarrierMismatch {
  size_t region_index;
  size_t event_index;  // The index of the expected event, or the event count if none was expected.
  // The index of the instruction found instead, or std::nullopt if the code lacks the marker.
  std::optional<uint32_t> instruction;
};

struct BarrierMatch {
  size_t region_index;
  size_t event_index;
  uint32_t instruction;
};

struct BarrierOrder {
  std::vector<BarrierMismatch> mismatches;  // At most one for each region.
  std::vector<BarrierMatch> matches;
};

BarrierOrder checkBarrierOrder(const Function& function, std::span<const MarkedRegion> regions);

// Returns the barrier events that are invalid on every path. `function` must be a complete kernel.
std::vector<Hazard> findBarrierHazards(const Function& function);

// Returns the indices of the instructions for `marker`. A compiler may duplicate a marker with its
// block.
std::vector<uint32_t> findMarker(const Function& function, int32_t marker);

}  // namespace waitfuzz
