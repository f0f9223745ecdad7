// Derives the obligations between aliasing accesses, and checks that no access was moved across a
// fence.
#include <map>
#include <memory>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

#include "src/obligations/alias_order.h"
#include "src/obligations/derive_obligations.h"
#include "src/obligations/fence_obligations.h"
#include "src/obligations/source_mapping.h"

namespace waitfuzz {
namespace {

namespace as = llvm::AMDGPUAS;

enum class AliasResult : uint8_t { No, Unknown, Yes };

struct AccessRange {
  const SourceAccess* access;
  int64_t offset;  // Added to the lane offsets of `access`.
  int64_t size;
};

AliasResult computeRangeAlias(const AccessRange& a, const AccessRange& b) {
  const Address& a_address = a.access->address;
  const Address& b_address = b.access->address;
  if (areScopesDisjoint(*a.access, *b.access)) return AliasResult::No;
  if (a_address.object == nullptr || a_address.object != b_address.object)
    return a_address.is_identified && b_address.is_identified &&
                   a_address.object != b_address.object
               ? AliasResult::No
               : AliasResult::Unknown;
  for (const int64_t a_offset : a_address.lane_offsets) {
    for (const int64_t b_offset : b_address.lane_offsets) {
      if (a_offset + a.offset < b_offset + b.offset + b.size &&
          b_offset + b.offset < a_offset + a.offset + a.size)
        return AliasResult::Yes;
    }
  }
  return AliasResult::Unknown;
}

class AliasObligationCollector {
 public:
  AliasObligationCollector(const MappedFunction& mapped_function, ObligationSet& obligation_set)
      : mapped_function_(mapped_function),
        ops_(mapped_function.mapping.ops),
        obligation_set_(obligation_set),
        origins_(findAccessOrigins(mapped_function)) {}

  void collectObligations() {
    const std::vector<SourceOrigins> dma_origins = findDmaOrigins(mapped_function_);
    const std::vector<bool> is_sync = findTransfers(mapped_function_, /*async=*/false);
    std::vector<size_t> transfers;
    std::vector<size_t> lds_accesses;
    std::vector<size_t> scalar_loads;
    std::vector<size_t> stores;
    for (const auto& [i, mapped_op] : llvm::enumerate(ops_)) {
      const MemoryOperand* operand = origins_[i].operand;
      if (mapped_op.op->kind == Kind::LdsDma && is_sync[mapped_op.instruction]) {
        transfers.push_back(i);
        origins_[i] = dma_origins[i];
      } else if (mapped_op.op->kind == Kind::Lds ||
                 (operand != nullptr && operand->space == as::FLAT_ADDRESS)) {
        if (!mapped_op.op->memory.empty()) lds_accesses.push_back(i);
      }
      if (operand != nullptr && mapped_op.op->kind == Kind::Scalar && !operand->invariant)
        scalar_loads.push_back(i);
      if (operand != nullptr && isVmem(mapped_op.op->kind) && operand->stores) stores.push_back(i);
    }
    for (const auto& [detail, transfer_group] : groupTransfers(transfers, lds_accesses)) {
      addPairObligations(transfer_group, lds_accesses,
                         {Rule::DmaSync, Dispute::None, "alias",
                          "a load into the same LDS bytes is pending", 0, detail},
                         makeQueueSet(Queue::Loads));
    }
    addPairObligations(scalar_loads, stores,
                       {Rule::HazSmemSt, Dispute::None, "scalar-read",
                        "a scalar load of the same bytes is pending"},
                       makeQueueSet(Queue::Scalar));
    if (!transfers.empty() && !mapped_function_.source.fences.empty()) {
      addPairObligations(
          lds_accesses, transfers,
          {Rule::DmaWar, Dispute::DmaOverLdsAccess, "dma",
           "an access to the same LDS bytes from before a fence is pending"},
          makeQueueSet(Queue::Lds),
          obligation_set_.countSyncPoints(mapped_function_, SnapshotOp::Role::Fence));
    }
    if (mapped_function_.source.calls_definitions || !mapped_function_.is_legalized) return;
    checkCodeMotion();
    checkAliasOrder(mapped_function_, origins_, obligation_set_);
  }

 private:
  // Groups `transfers` by the alias information that the compiler has for them. The key is a
  // signature attribute, or empty.
  std::map<std::string_view, std::vector<size_t>> groupTransfers(
      const std::vector<size_t>& transfers, const std::vector<size_t>& lds_accesses) const {
    const auto get_object = [&](size_t i) {
      return origins_[i].candidates.empty() ? nullptr : origins_[i].candidates[0]->address.object;
    };
    std::map<const void*, size_t> write_counts;
    for (const size_t i : transfers) ++write_counts[get_object(i)];
    for (const size_t i : lds_accesses) {
      if (llvm::any_of(ops_[i].op->memory, std::mem_fn(&MemoryOperand::stores)))
        ++write_counts[get_object(i)];
    }
    std::map<std::string_view, std::vector<size_t>> groups;
    for (const size_t i : transfers) {
      const bool has_alias_scope =
          llvm::any_of(ops_[i].op->memory, std::mem_fn(&MemoryOperand::has_alias_scope));
      // A store that was merged from two stores has no unique origin.
      const bool is_shared = write_counts[get_object(i)] > 1 ||
                             (get_object(i) != nullptr && write_counts[nullptr] != 0);
      groups[has_alias_scope ? (is_shared ? "shared-array" : "") : "no-scope"].push_back(i);
    }
    return groups;
  }

  AccessRange computeAccessRange(const SourceOrigins& origins, const SourceAccess* access) const {
    const auto size = static_cast<int64_t>(access->size);
    if (access->kind == SourceAccess::AccessKind::Dma)
      return {access, 0, size * (mapped_function_.code.modes.wave32 ? 32 : 64)};
    const int64_t offset = origins.operand->offset +
                           (origins.address != nullptr
                                ? origins.address->constant_offset - access->address.constant_offset
                                : 0);
    const auto operand_size = static_cast<int64_t>(origins.operand->size);
    // A widened load reads bytes that the source access does not.
    return {
        access, offset,
        origins.address != nullptr && offset != 0 ? operand_size : std::min(operand_size, size)};
  }

  AliasResult computeAlias(size_t first, size_t second) const {
    const SourceOrigins& a = origins_[first];
    const SourceOrigins& b = origins_[second];
    std::optional<AliasResult> common_result;
    for (const SourceAccess* x : a.candidates) {
      for (const SourceAccess* y : b.candidates) {
        const AliasResult alias =
            computeRangeAlias(computeAccessRange(a, x), computeAccessRange(b, y));
        if (alias != common_result.value_or(alias) || alias == AliasResult::Unknown)
          return AliasResult::Unknown;
        common_result = alias;
      }
    }
    return common_result.value_or(AliasResult::Unknown);
  }

  // Returns the identified object that contains every source candidate of operation `index`, or
  // null if there is no such object.
  const void* findIdentifiedObject(size_t index) const {
    const auto& candidates = origins_[index].candidates;
    const auto matches_first = [&](const SourceAccess* access) {
      return access->address.is_identified &&
             access->address.object == candidates[0]->address.object;
    };
    return !candidates.empty() && llvm::all_of(candidates, matches_first)
               ? candidates[0]->address.object
               : nullptr;
  }

  // If `sync_points` is not empty, an obligation applies only on paths with a synchronization point
  // between the two accesses.
  void addPairObligations(const std::vector<size_t>& earlier, const std::vector<size_t>& later,
                          ObligationOrigin origin, QueueSet queues,
                          std::span<const uint8_t> sync_points = {});

  void checkCodeMotion() {
    const auto fences = findFenceOrigins(mapped_function_);
    FenceCounts atomic_totals;
    for (const MappedOp& mapped_op : ops_) {
      if (mapped_op.op->memory.size() == 1) countAtomic(mapped_op.op->memory[0], atomic_totals);
    }
    // The counts are not comparable if the compiler has duplicated an atomic or expanded it to
    // fences.
    const bool counts_atomics =
        atomic_totals.max_counts == mapped_function_.source.atomic_totals.max_counts &&
        atomic_totals.max_counts != FenceCounts().max_counts;
    const auto count_fences = [&](const SnapshotOp& op, FenceCounts& fence_counts) {
      const auto fence = fences.find(&op);
      if (fence != fences.end() && fence->second.scope < mapped_function_.program.scopes.size()) {
        countFence(fence->second, mapped_function_.program.scopes[fence->second.scope],
                   fence_counts);
        // A tagged fence of unknown origin may be the fence that acquires the other address space.
        if (op.has_mmra && fence->second.line == 0 &&
            llvm::isAcquireOrStronger(fence->second.ordering)) {
          if (!fence->second.orders_lds) fence_counts.incrementCount(FenceKind::AcquireLds);
          if (!fence->second.orders_global) fence_counts.incrementCount(FenceKind::AcquireGlobal);
        }
      }
      if (op.role == SnapshotOp::Role::Wait) fence_counts.incrementCount(FenceKind::Wait);
      if (counts_atomics && op.memory.size() == 1) countAtomic(op.memory[0], fence_counts);
    };
    std::vector<std::vector<uint32_t>> successors;
    successors.reserve(mapped_function_.snapshot.blocks.size());
    for (const SnapshotBlock& block : mapped_function_.snapshot.blocks)
      successors.push_back(block.successors);
    std::optional<FenceCounts> function_bounds;
    const auto entry_counts =
        computeFenceCounts(successors, [&](uint32_t block_index, FenceCounts& fence_counts) {
          for (const SnapshotOp& op : mapped_function_.snapshot.blocks[block_index].ops)
            count_fences(op, fence_counts);
          if (!function_bounds) function_bounds = fence_counts;
          function_bounds->widenBounds(fence_counts);
        });
    checkDroppedOperations(function_bounds);
    if (mapped_function_.source.fences.empty() && !counts_atomics) return;
    // A fence whose tag the compiler has dropped orders more address spaces than in the source.
    const bool has_tagged_fence =
        llvm::any_of(mapped_function_.source.fences, std::mem_fn(&SourceFence::has_mmra));
    const bool preserves_tags =
        llvm::count_if(fences, [](const auto& entry) { return entry.first->has_mmra; }) ==
        llvm::count_if(mapped_function_.source.fences, std::mem_fn(&SourceFence::has_mmra));

    std::map<std::tuple<llvm::StringRef, int64_t, bool>, size_t> copy_counts;
    const auto make_key = [](const MemoryOperand& operand) {
      return std::tuple(operand.value, operand.offset, operand.stores);
    };
    for (const SourceOrigins& origins : origins_) {
      if (origins.operand != nullptr) ++copy_counts[make_key(*origins.operand)];
    }
    FenceCounts fence_counts;
    for (const auto& [i, mapped_op] : llvm::enumerate(ops_)) {
      if (!entry_counts[mapped_op.block]) continue;
      if (i == 0 || ops_[i - 1].block != mapped_op.block)
        fence_counts = *entry_counts[mapped_op.block];
      const SourceOrigins& origins = origins_[i];
      if (origins.operand != nullptr && !origins.operand->invariant) {
        // If a loop was peeled, the copy that remains in the loop belongs to a later iteration.
        checkAccessPosition(
            mapped_op, origins, fence_counts,
            (!has_tagged_fence || preserves_tags) &&
                copy_counts[make_key(*origins.operand)] <= origins.candidates.size(),
            counts_atomics);
      }
      count_fences(*mapped_op.op, fence_counts);
    }
  }

  void checkDroppedOperations(const std::optional<FenceCounts>& function_bounds) {
    if (!function_bounds || !mapped_function_.source.exit_counts) return;
    for (const FenceKind fence_kind : {FenceKind::Fence, FenceKind::Wait}) {
      if (function_bounds->max_counts[toIndex(fence_kind)] >=
          mapped_function_.source.exit_counts->min_counts[toIndex(fence_kind)])
        continue;
      const bool is_fence = fence_kind == FenceKind::Fence;
      obligation_set_.ordering_violations.push_back(
          {{is_fence ? Rule::MmOrder : Rule::CntWait, Dispute::None, "dropped",
            is_fence ? "a fence of the source is missing from this function"
                     : "a wait of the source is missing from this function"},
           0,
           "",
           is_fence ? "fence" : "explicit"});
    }
  }

  void checkAccessPosition(const MappedOp& mapped_op, const SourceOrigins& origins,
                           const FenceCounts& fence_counts, bool may_sink, bool counts_atomics) {
    if (origins.candidates.empty()) {
      if (origins.address == nullptr)
        obligation_set_.unchecked_reasons.emplace_back(
            "an access cannot be mapped to the source, so its fence order is not checked");
      return;
    }
    ++obligation_set_.checked_count;
    if (llvm::any_of(origins.candidates, std::mem_fn(&SourceAccess::is_unshared))) return;
    FenceCounts source_counts = origins.candidates.front()->fence_counts;
    for (const SourceAccess* access : origins.candidates)
      source_counts.widenBounds(access->fence_counts);
    const bool is_lds = origins.operand->space == as::LOCAL_ADDRESS;
    const auto is_sunk_past = [&](FenceKind release) {
      return may_sink &&
             fence_counts.min_counts[toIndex(release)] > source_counts.max_counts[toIndex(release)];
    };
    const auto is_hoisted_past = [&](FenceKind acquire) {
      return fence_counts.max_counts[toIndex(acquire)] < source_counts.min_counts[toIndex(acquire)];
    };
    using enum FenceKind;
    const bool is_sunk = is_sunk_past(is_lds ? ReleaseLds : ReleaseGlobal) ||
                         is_sunk_past(is_lds ? AtomicReleaseLds : AtomicReleaseGlobal);
    if (!is_sunk && !is_hoisted_past(is_lds ? AcquireLds : AcquireGlobal) &&
        !(counts_atomics && is_hoisted_past(is_lds ? AtomicAcquireLds : AtomicAcquireGlobal)))
      return;
    obligation_set_.ordering_violations.push_back(
        {{Rule::MmOrder, Dispute::None, is_sunk ? "sunk-past-release" : "hoisted-past-acquire",
          is_sunk ? "this access was moved down past a release"
                  : "this access was moved up past an acquire",
          origins.candidates.front()->line},
         mapped_op.instruction,
         is_sunk ? "the access before the release" : "the access after the acquire",
         origins.candidates.front()->block_name ==
                 mapped_function_.snapshot.blocks[mapped_op.block].name
             ? "same-block"
             : "other-block"});
  }

  const MappedFunction& mapped_function_;
  const std::vector<MappedOp>& ops_;
  ObligationSet& obligation_set_;
  std::vector<SourceOrigins> origins_;
};

void AliasObligationCollector::addPairObligations(const std::vector<size_t>& earlier,
                                                  const std::vector<size_t>& later,
                                                  ObligationOrigin origin, QueueSet queues,
                                                  std::span<const uint8_t> sync_points) {
  using AliasGroups = std::array<std::vector<uint32_t>, 3>;
  // Unnamed accesses with the same key have the same source candidates, so they share one result.
  std::map<std::tuple<unsigned, bool, int64_t, uint64_t>, AliasGroups> unnamed_cache;
  std::map<const void*, std::vector<size_t>> by_object;
  for (const size_t first : earlier) by_object[findIdentifiedObject(first)].push_back(first);
  const auto group_by_alias = [&](size_t second) {
    const MemoryOperand* operand =
        origins_[second].address == nullptr ? origins_[second].operand : nullptr;
    AliasGroups uncached_groups;
    AliasGroups& groups =
        operand == nullptr
            ? uncached_groups
            : unnamed_cache[{operand->space, operand->stores, operand->offset, operand->size}];
    if (!llvm::all_of(groups, std::mem_fn(&std::vector<uint32_t>::empty))) return groups;
    const auto compare_accesses = [&](const std::vector<size_t>& accesses) {
      for (const size_t first : accesses)
        groups[toIndex(computeAlias(first, second))].push_back(ops_[first].instruction);
    };
    const void* object = findIdentifiedObject(second);
    compare_accesses(object != nullptr ? by_object[object] : earlier);
    if (object != nullptr) compare_accesses(by_object[nullptr]);
    return groups;
  };
  for (const size_t second : earlier.empty() ? std::vector<size_t>() : later) {
    AliasGroups by_alias = group_by_alias(second);
    origin.source_line =
        origins_[second].candidates.size() == 1 ? origins_[second].candidates[0]->line : 0;
    for (const AliasResult alias : {AliasResult::Yes, AliasResult::Unknown}) {
      std::vector<uint32_t>& producers = by_alias[toIndex(alias)];
      if (producers.empty()) continue;
      llvm::sort(producers);
      if (alias == AliasResult::Yes) ++obligation_set_.checked_count;
      obligation_set_.obligations.push_back(
          {.origin = origin,
           .point = mapped_function_.mapping.windows[ops_[second].window].end,
           .requirement = RetiredOperations{.queues = queues,
                                            .is_selected =
                                                [producers = std::move(producers)](uint32_t i) {
                                                  return std::ranges::binary_search(producers, i);
                                                },
                                            .min_sync_point_count = sync_points.empty() ? 0U : 1U,
                                            .sync_point_counts = sync_points},
           .is_conditional = alias == AliasResult::Unknown});
    }
  }
}

}  // namespace

void addAliasObligations(const MappedFunction& mapped_function, ObligationSet& obligation_set) {
  AliasObligationCollector(mapped_function, obligation_set).collectObligations();
}

}  // namespace waitfuzz
