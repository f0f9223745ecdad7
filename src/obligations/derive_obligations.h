// Derives the obligations that a source program imposes on its final code.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "oracles/memory/memory_model.h"
#include "oracles/memory/obligation.h"
#include "src/obligations/snapshot_mapping.h"
#include "src/obligations/source.h"

namespace waitfuzz {

// One function as source, snapshot and final code, with the mapping between the last two.
struct MappedFunction {
  const Source& program;
  const SourceFunction& source;
  const Snapshot& snapshot;
  const SnapshotMapping& mapping;
  const Function& code;
  WorkgroupMode workgroup_mode;
  // False if compilation started after the memory legalizer.
  bool is_legalized;
  // Each is false if the user has disabled that behavior with a compiler option.
  bool invalidates_caches;
  bool drains_at_barriers;
  // False for MIR, whose embedded IR need not match its machine code.
  bool is_compiled_from_ir;
};

// A violation that no additional wait can fix, such as an access that was moved across a fence.
struct OrderingViolation {
  ObligationOrigin origin;
  uint32_t instruction;
  std::string suggested_fix;
  std::string attribute;
};

struct ObligationSet {
  std::vector<Obligation> obligations;
  std::vector<OrderingViolation> ordering_violations;
  // The number of source-level requirements checked. Each may yield several elements of
  // `obligations`.
  size_t checked_count = 0;
  // Whether the order of at least one pair of aliasing accesses was checked (MM-ALIAS).
  bool has_aliasing_pair = false;
  // Whether at least one access requires cache-policy bits (MM-SCOPE).
  bool has_cache_policy = false;
  std::vector<std::string> unchecked_reasons;
  std::deque<std::vector<uint8_t>> sync_point_counts;

  // Counts the mapped operations that have `role`, for RetiredOperations::sync_point_counts.
  std::span<const uint8_t> countSyncPoints(const MappedFunction& mapped_function,
                                           SnapshotOp::Role role);
};

ObligationSet deriveObligations(const MappedFunction& mapped_function);

// The steps of deriveObligations().
void addFenceObligations(const MappedFunction& mapped_function, ObligationSet& obligation_set);
void addAliasObligations(const MappedFunction& mapped_function, ObligationSet& obligation_set);
void addExplicitObligations(const MappedFunction& mapped_function, ObligationSet& obligation_set);
void checkCachePolicies(const MappedFunction& mapped_function, ObligationSet& obligation_set);
void checkLostOperations(const MappedFunction& mapped_function, ObligationSet& obligation_set);

// What a wait with `immediate` requires in a source program.
Wait decodeSourceWait(const Family& family, const WaitFormat& format, uint16_t immediate);
// The same for a wait of a snapshot. Returns std::nullopt if its operand cannot be read.
std::optional<Wait> decodeSnapshotWait(const Family& family, const SnapshotOp& op);

}  // namespace waitfuzz
