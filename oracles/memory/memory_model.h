// The waits and cache operations that a release and an acquire require on each target (the MM
// rules).
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "oracles/function.h"
#include "oracles/rules.h"

namespace waitfuzz {

enum class Scope : uint8_t { Wave, Workgroup, Cluster, Agent, System };

// How the waves of a workgroup are assigned to compute units.
struct WorkgroupMode {
  bool cu_mode = false;
  bool tg_split = false;
  bool is_single_wave = false;
};

// The workgroup modes that a row of a memory-model table applies to.
enum class WorkgroupCondition : uint8_t { Any, CuMode, WgpMode, SplitMode };

bool matchesCondition(WorkgroupMode workgroup_mode, WorkgroupCondition condition);

// Returns the first of `rows` whose `min_scope` and `condition` match, or null. A workgroup of one
// wave needs no more than a wave does.
template <typename Row>
const Row* findScopeRow(const std::vector<Row>& rows, Scope scope, WorkgroupMode workgroup_mode) {
  if (scope == Scope::Workgroup && workgroup_mode.is_single_wave) return nullptr;
  const auto row = std::ranges::find_if(rows, [&](const Row& candidate) {
    return scope >= candidate.min_scope && matchesCondition(workgroup_mode, candidate.condition);
  });
  return row == rows.end() ? nullptr : &*row;
}

// A cache operation, identified by its instruction class and its minimum scope bits.
struct CacheOperation {
  std::string_view class_name;
  int32_t scope_bits = 0;

  bool isPerformedBy(const Family& family, const Instruction& instruction) const;
};

// The requirements of a fence for global memory. LDS accesses always require a wait.
struct FenceSequence {
  Rule rule;
  // The queues whose accesses must have retired.
  QueueSet queues = 0;
  // For a release, the write-backs that must also have retired. For an acquire, the invalidates
  // that follow the waits.
  std::vector<CacheOperation> cache_operations;
  Dispute dispute = Dispute::None;  // Applies to the waits for `queues`.
  // D12: the waits must also precede a write-back, and an invalidate requires a wait.
  bool waits_around_cache_operations = false;
};

// Each returns std::nullopt if `scope` requires nothing.
std::optional<FenceSequence> getReleaseSequence(const Family& family, Scope scope,
                                                WorkgroupMode workgroup_mode);
std::optional<FenceSequence> getAcquireSequence(const Family& family, Scope scope,
                                                WorkgroupMode workgroup_mode);

}  // namespace waitfuzz
