#include "oracles/memory/memory_model.h"

#include <map>

#include "oracles/memory/cache_policy.h"

namespace waitfuzz {
namespace {

using enum Scope;

using enum WorkgroupCondition;
using namespace cache_bits;

constexpr QueueSet kAccessQueues = makeQueueSet(Queue::Loads, Queue::Stores, Queue::FlatMemory);
constexpr QueueSet kImageAccessQueues = makeQueueSet(Queue::Samples, Queue::Bvh);

struct Row {
  Scope min_scope;
  WorkgroupCondition condition;
  Rule rule;
  bool release_waits;
  bool acquire_waits;
  std::vector<CacheOperation> write_backs;
  std::vector<CacheOperation> invalidates;
  Dispute release_dispute = Dispute::None;
  bool waits_around_steps = false;
};

// The first matching row applies.
const std::vector<Row>& getRows(MemoryModel model) {
  static const std::map<MemoryModel, std::vector<Row>> rows = [] {
    const Row agent9 = {Cluster, Any, Rule::Mm9Ag, true, true, {}, {{"l1-inv"}}};
    const Row workgroup9 = {Workgroup, Any, Rule::Mm9Wg, false, false};
    const auto make_row = [](Scope min_scope, Rule rule, CacheOperation write_back,
                             std::vector<CacheOperation> invalidates,
                             bool waits_around_steps = false) {
      return Row{min_scope,
                 Any,
                 rule,
                 true,
                 true,
                 {write_back},
                 std::move(invalidates),
                 Dispute::None,
                 waits_around_steps};
    };
    const std::vector<Row> rows10 = {
        {Cluster, Any, Rule::Mm10Ag, true, true, {}, {{"gl1-inv"}, {"gl0-inv"}}},
        {Workgroup, CuMode, Rule::Mm10Wg, true, false, {}, {}, Dispute::CuModeRelease},  // D13
        {Workgroup, WgpMode, Rule::Mm10Wg, true, true, {}, {{"gl0-inv"}}}};
    return std::map<MemoryModel, std::vector<Row>>{
        {MemoryModel::Gfx6, {agent9, workgroup9}},
        {MemoryModel::Gfx90a,
         {make_row(System, Rule::Mm90aSys, {"buffer-wbl2"}, {{"l2-inv"}, {"l1-inv"}}),
          agent9,
          {Workgroup, SplitMode, Rule::MmTgsplit, true, true, {}, {{"l1-inv"}}},
          workgroup9}},
        {MemoryModel::Gfx942,
         {make_row(System, Rule::Mm942Ag, {"buffer-wbl2", kSc0 | kSc1},
                   {{"buffer-inv", kSc0 | kSc1}}),
          make_row(Cluster, Rule::Mm942Ag, {"buffer-wbl2", kSc1}, {{"buffer-inv", kSc1}}),
          {Workgroup, SplitMode, Rule::MmTgsplit, true, true, {}, {{"buffer-inv", kSc0}}},
          workgroup9}},
        {MemoryModel::Gfx10, rows10},
        {MemoryModel::Gfx11, rows10},
        {MemoryModel::Gfx12,
         {make_row(System, Rule::Mm12Ag, {"global-wb", kScopeSystem},
                   {{"global-inv", kScopeSystem}}),
          {Cluster, Any, Rule::Mm12Ag, true, true, {}, {{"global-inv", kScopeDevice}}},
          {Workgroup, CuMode, Rule::Mm12Wg, true, false, {}, {}, Dispute::CuModeRelease},  // D13
          {Workgroup, Any, Rule::Mm12Wg, true, true, {}, {{"global-inv", kScopeSe}}}}},
        {MemoryModel::Gfx1250,
         {make_row(System, Rule::Mm1250Ag, {"global-wb", kScopeSystem},
                   {{"global-inv", kScopeSystem}}, /*waits_around_steps=*/true),
          make_row(Agent, Rule::Mm1250Ag, {"global-wb", kScopeDevice},
                   {{"global-inv", kScopeDevice}}, /*waits_around_steps=*/true),
          {Cluster, Any, Rule::Mm1250Cl, true, true, {}, {{"global-inv", kScopeSe}}},
          {Workgroup, Any, Rule::Mm1250Wg, true, true}}}};
  }();
  return rows.at(model);
}

}  // namespace

bool matchesCondition(WorkgroupMode workgroup_mode, WorkgroupCondition condition) {
  if (condition == SplitMode) return workgroup_mode.tg_split;
  return condition == Any || workgroup_mode.cu_mode == (condition == CuMode);
}

bool CacheOperation::isPerformedBy(const Family& family, const Instruction& instruction) const {
  return instruction.class_name == class_name &&
         satisfiesCachePolicy(family, instruction.immediate, scope_bits);
}

std::optional<FenceSequence> getReleaseSequence(const Family& family, Scope scope,
                                                WorkgroupMode workgroup_mode) {
  const Row* row = findScopeRow(getRows(family.getMemoryModel()), scope, workgroup_mode);
  if (row == nullptr) return std::nullopt;
  return FenceSequence{row->rule, row->release_waits ? kAccessQueues | kImageAccessQueues : 0,
                       row->write_backs, row->release_dispute, row->waits_around_steps};
}

std::optional<FenceSequence> getAcquireSequence(const Family& family, Scope scope,
                                                WorkgroupMode workgroup_mode) {
  const Row* row = findScopeRow(getRows(family.getMemoryModel()), scope, workgroup_mode);
  if (row == nullptr) return std::nullopt;
  return FenceSequence{row->rule, row->acquire_waits ? kAccessQueues : 0, row->invalidates,
                       Dispute::None, row->waits_around_steps};
}

}  // namespace waitfuzz
