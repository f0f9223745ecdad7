#include "oracles/memory/cache_policy.h"

#include <array>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

namespace waitfuzz {
namespace {

using namespace cache_bits;

// The bits of a load, a store and a read-modify-write operation.
using PolicyBits = std::array<int32_t, 3>;

struct AtomicPolicy {
  Scope min_scope;
  WorkgroupCondition condition;
  PolicyBits bits;
};

struct PolicyTable {
  // The first matching row applies. An access that matches none requires no bit.
  std::vector<AtomicPolicy> atomics;
  PolicyBits volatile_bits;
  // The bits that hold a scope, in which a wider scope has a greater value. If 0, each bit has its
  // own meaning.
  int32_t scope_mask;
  // The assembly modifiers. One is printed if all of its bits are set and not yet printed.
  std::vector<std::pair<int32_t, std::string_view>> modifiers;
};

const PolicyTable& getPolicyTable(const Family& family) {
  static const std::map<MemoryModel, PolicyTable> tables = [] {
    using enum Scope;
    using enum WorkgroupCondition;
    const auto make_uniform_row = [](Scope min_scope, WorkgroupCondition condition, int32_t bits) {
      return AtomicPolicy{min_scope, condition, {bits, bits, bits}};
    };
    const auto make_legacy_table = [](std::vector<AtomicPolicy> atomics, PolicyBits volatile_bits) {
      return PolicyTable{std::move(atomics), volatile_bits, 0, {{kGlc, "glc"}, {kDlc, "dlc"}}};
    };
    const auto make_scope_table = [](std::vector<AtomicPolicy> atomics) {
      return PolicyTable{std::move(atomics),
                         {kScopeSystem, kScopeSystem},
                         kScopeSystem,
                         {{kScopeSystem, "scope:SCOPE_SYS"},
                          {kScopeDevice, "scope:SCOPE_DEV"},
                          {kScopeSe, "scope:SCOPE_SE"}}};
    };
    const AtomicPolicy agent_glc = {Cluster, Any, {kGlc}};
    const AtomicPolicy wgp_glc = {Workgroup, WgpMode, {kGlc}};
    const AtomicPolicy system12 = make_uniform_row(System, Any, kScopeSystem);
    return std::map<MemoryModel, PolicyTable>{
        {MemoryModel::Gfx6, make_legacy_table({agent_glc}, {kGlc})},
        {MemoryModel::Gfx90a,
         make_legacy_table({agent_glc, {Workgroup, SplitMode, {kGlc}}}, {kGlc})},
        // In a read-modify-write operation, sc0 selects a result and is no part of the scope.
        {MemoryModel::Gfx942,
         {{{System, Any, {kSc0 | kSc1, kSc0 | kSc1, kSc1}},
           {Cluster, Any, {kSc1, kSc1}},
           {Workgroup, Any, {kSc0, kSc0}}},
          {kSc0 | kSc1, kSc0 | kSc1},
          kSc0 | kSc1,
          {{kSc0, "sc0"}, {kSc1, "sc1"}}}},
        {MemoryModel::Gfx10,
         make_legacy_table({{Cluster, Any, {kGlc | kDlc}}, wgp_glc}, {kGlc | kDlc})},
        {MemoryModel::Gfx11, make_legacy_table({agent_glc, wgp_glc}, {kGlc | kDlc, kDlc})},
        {MemoryModel::Gfx12,
         make_scope_table({system12, make_uniform_row(Cluster, Any, kScopeDevice),
                           make_uniform_row(Workgroup, WgpMode, kScopeSe)})},
        {MemoryModel::Gfx1250,
         make_scope_table({system12, make_uniform_row(Agent, Any, kScopeDevice),
                           make_uniform_row(Cluster, Any, kScopeSe)})}};
  }();
  return tables.at(family.getMemoryModel());
}

}  // namespace

int32_t getAtomicCachePolicy(const Family& family, AccessType type, Scope scope,
                             WorkgroupMode workgroup_mode) {
  const AtomicPolicy* row = findScopeRow(getPolicyTable(family).atomics, scope, workgroup_mode);
  return row != nullptr ? row->bits[toIndex(type)] : 0;
}

int32_t getVolatileCachePolicy(const Family& family, AccessType type) {
  return getPolicyTable(family).volatile_bits[toIndex(type)];
}

bool satisfiesCachePolicy(const Family& family, int32_t actual, int32_t required) {
  const int32_t scope_mask = getPolicyTable(family).scope_mask;
  return scope_mask != 0 ? (actual & scope_mask) >= required : (actual & required) == required;
}

std::string formatCachePolicy(const Family& family, int32_t bits) {
  std::string text;
  for (const auto& [modifier_bits, modifier] : getPolicyTable(family).modifiers) {
    if ((bits & modifier_bits) != modifier_bits) continue;
    text.append(text.empty() ? "" : " ").append(modifier);
    bits &= ~modifier_bits;
  }
  return text;
}

}  // namespace waitfuzz
