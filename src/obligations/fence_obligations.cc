// Derives the obligations of fences, atomics and volatile accesses.
#include "src/obligations/fence_obligations.h"

#include <memory>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

#include "src/obligations/derive_obligations.h"
#include "src/obligations/source_mapping.h"

namespace waitfuzz {
namespace {

namespace as = llvm::AMDGPUAS;

constexpr QueueSet kLdsQueues = makeQueueSet(Queue::Lds, Queue::FlatLds);
constexpr QueueSet kMemoryQueues =
    makeQueueSet(Queue::Loads, Queue::Stores, Queue::FlatMemory, Queue::Samples, Queue::Bvh);

// Bit flags that classify an instruction of the final code for the fence rules.
enum AccessFlag : uint8_t { kLdsAccess = 1, kGlobalAccess = 2, kSyncDma = 4, kVolatile = 8 };

bool mayAccessSpaces(const SnapshotOp& op, std::initializer_list<unsigned> spaces) {
  return llvm::any_of(op.memory, [&](const MemoryOperand& operand) {
    return !operand.invariant && llvm::is_contained(spaces, operand.space);
  });
}

// One release or acquire.
struct Ordering {
  Scope scope;
  bool orders_lds;
  bool orders_dma;
  bool orders_global;
  uint32_t line;
  const char* origin_kind;
};

class FenceObligationCollector {
 public:
  FenceObligationCollector(const MappedFunction& mapped_function, ObligationSet& obligation_set)
      : mapped_function_(mapped_function),
        code_(mapped_function.code),
        family_(*code_.family),
        obligation_set_(obligation_set),
        access_flags_(std::make_shared<std::vector<uint8_t>>(code_.instructions.size())) {
    const std::vector<bool> is_sync_dma = findTransfers(mapped_function, /*async=*/false);
    for (const MappedOp& mapped_op : mapped_function.mapping.ops) {
      const SnapshotOp& op = *mapped_op.op;
      if (op.role != SnapshotOp::Role::Anchor) continue;
      uint8_t& flags = (*access_flags_)[mapped_op.instruction];
      if (op.kind == Kind::LdsDma) {
        flags = is_sync_dma[mapped_op.instruction] ? kSyncDma : 0;
        continue;
      }
      if (mayAccessSpaces(op, {as::LOCAL_ADDRESS, as::FLAT_ADDRESS})) flags |= kLdsAccess;
      if (op.kind == Kind::Call ||
          mayAccessSpaces(op, {as::GLOBAL_ADDRESS, as::FLAT_ADDRESS, as::BUFFER_FAT_POINTER,
                               as::BUFFER_RESOURCE}))
        flags |= kGlobalAccess;
      if (isVmem(op.kind) && op.memory.size() == 1 && op.memory[0].is_volatile &&
          op.memory[0].ordering == llvm::AtomicOrdering::NotAtomic &&
          op.memory[0].loads != op.memory[0].stores &&
          mayAccessSpaces(op, {as::GLOBAL_ADDRESS, as::FLAT_ADDRESS})) {
        flags |= kVolatile;
      }
    }
  }

  void collectObligations() {
    const auto fences = findFenceOrigins(mapped_function_);
    for (const MappedOp& mapped_op : mapped_function_.mapping.ops) {
      if (const auto fence = fences.find(mapped_op.op); fence != fences.end())
        addFence(mapped_op, fence->second);
      if (mapped_op.op->role != SnapshotOp::Role::Anchor || mapped_op.op->memory.size() != 1)
        continue;
      if (llvm::isStrongerThanMonotonic(mapped_op.op->memory[0].ordering)) addAtomic(mapped_op);
      if (((*access_flags_)[mapped_op.instruction] & kVolatile) != 0) addVolatile(mapped_op);
    }
  }

 private:
  using InstructionFilter = std::function<bool(uint32_t)>;

  InstructionFilter makeFlagFilter(uint8_t flag_mask) const {
    return [access_flags = access_flags_, flag_mask](uint32_t i) {
      return ((i == kCaller ? uint8_t{kGlobalAccess} : (*access_flags)[i]) & flag_mask) != 0;
    };
  }
  static InstructionFilter makeInstructionFilter(uint32_t instruction) {
    return [instruction](uint32_t i) { return i == instruction; };
  }

  void addObligation(ObligationOrigin origin, ProgramPoint point, QueueSet queues,
                     InstructionFilter filter) {
    if (queues != 0)
      obligation_set_.obligations.push_back(
          {origin, point, RetiredOperations{queues, std::move(filter)}});
  }

  void addFence(const MappedOp& mapped_op, const SourceFence& fence) {
    const std::optional<SyncScope> scope = findScope(mapped_function_.program, fence.scope);
    if (!scope)
      return obligation_set_.unchecked_reasons.push_back("the scope of a fence is not known");
    ++obligation_set_.checked_count;
    const Ordering ordering{scope->scope,     fence.orders_lds && scope->across_spaces,
                            fence.orders_lds, fence.orders_global,
                            fence.line,       "fence"};
    const Window& window = mapped_function_.mapping.windows[mapped_op.window];
    if (llvm::isReleaseOrStronger(fence.ordering))
      addRelease(ordering, window, /*writes_back=*/true);
    if (llvm::isAcquireOrStronger(fence.ordering))
      addAcquire(ordering, window, makeFlagFilter(kLdsAccess), makeFlagFilter(kGlobalAccess));
  }

  // MM-ATOMIC
  void addAtomic(const MappedOp& mapped_op) {
    const MemoryOperand& operand = mapped_op.op->memory[0];
    const std::optional<SyncScope> scope = parseScope(operand.scope);
    if (!scope)
      return obligation_set_.unchecked_reasons.push_back("the scope of an atomic is not known");
    // Scratch is private to a wave, and LDS is private to a workgroup.
    if (!isVmem(mapped_op.op->kind) && mapped_op.op->kind != Kind::Lds) return;
    if (operand.space == as::PRIVATE_ADDRESS || operand.space == as::REGION_ADDRESS ||
        operand.space == as::CONSTANT_ADDRESS)
      return;
    ++obligation_set_.checked_count;
    const bool in_lds = operand.space == as::LOCAL_ADDRESS;
    const Ordering ordering{in_lds ? std::min(scope->scope, Scope::Workgroup) : scope->scope,
                            scope->across_spaces,
                            scope->across_spaces || in_lds,
                            scope->across_spaces || !in_lds,
                            0,
                            "atomic"};
    const bool is_seq_cst = operand.ordering == llvm::AtomicOrdering::SequentiallyConsistent;
    if (operand.stores ? llvm::isReleaseOrStronger(operand.ordering) : is_seq_cst) {
      addRelease(ordering, mapped_function_.mapping.windows[mapped_op.window],
                 /*writes_back=*/operand.stores);
    }
    if (operand.loads && llvm::isAcquireOrStronger(operand.ordering)) {
      addAcquire(ordering, mapped_function_.mapping.windows[mapped_op.window + 1],
                 makeInstructionFilter(mapped_op.instruction),
                 makeInstructionFilter(mapped_op.instruction));
    }
  }

  // Returns the last match in `window`, which may also contain the cache operations of an earlier
  // fence. Records a violation and returns std::nullopt if there is no match.
  std::optional<uint32_t> findCacheStep(const FenceSequence& sequence, const CacheOperation& step,
                                        const Ordering& ordering, const Window& window) {
    for (const uint32_t i : llvm::reverse(window.instructions)) {
      if (step.isPerformedBy(family_, code_.instructions[i])) return i;
    }
    const uint32_t instruction_index =
        std::min(window.end.position, code_.blocks[window.end.block].end - 1);
    obligation_set_.ordering_violations.push_back(
        {{sequence.rule, Dispute::None, "missing-cache-op",
          "a cache operation that the memory model requires is missing before this", ordering.line},
         instruction_index,
         std::string(step.class_name) + " at the scope of the " + ordering.origin_kind,
         std::string(step.class_name)});
    return std::nullopt;
  }

  void addRelease(const Ordering& ordering, const Window& window, bool writes_back) {
    const std::optional<FenceSequence> required =
        getReleaseSequence(family_, ordering.scope, mapped_function_.workgroup_mode);
    if (!required) return;
    const FenceSequence& sequence = *required;
    ObligationOrigin origin{sequence.rule, Dispute::None, ordering.origin_kind,
                            "an access from before a release is pending", ordering.line};
    if (ordering.orders_lds && !mapped_function_.workgroup_mode.tg_split)
      addObligation(origin, window.end, kLdsQueues, makeFlagFilter(kLdsAccess));
    if (ordering.orders_dma && writes_back) {
      addObligation({Rule::DmaSync, Dispute::None, ordering.origin_kind,
                     "a load into LDS from before a release is pending", ordering.line,
                     ordering.orders_global && ordering.orders_lds ? "" : "lds-only"},
                    window.end, makeQueueSet(Queue::Loads), makeFlagFilter(kSyncDma));
    }
    if (!ordering.orders_global) return;
    origin.dispute = sequence.dispute;
    addObligation(origin, window.end, sequence.queues, makeFlagFilter(kGlobalAccess));
    for (const CacheOperation& step :
         writes_back ? sequence.cache_operations : std::vector<CacheOperation>()) {
      const std::optional<uint32_t> step_index = findCacheStep(sequence, step, ordering, window);
      if (!step_index) continue;
      addObligation(
          {step.class_name == "buffer-wbl2" ? Rule::CacheWbl2 : sequence.rule, Dispute::None,
           ordering.origin_kind, "the write-back of a release is pending", ordering.line},
          window.end, kMemoryQueues, makeInstructionFilter(*step_index));
      if (!sequence.waits_around_cache_operations) continue;
      addObligation({sequence.rule, Dispute::WriteBackBeforeStores, ordering.origin_kind,
                     "a store that it must write back is pending", ordering.line},
                    getPointBefore(code_, *step_index), makeQueueSet(Queue::Stores),
                    makeFlagFilter(kGlobalAccess));
    }
  }

  void addAcquire(const Ordering& ordering, const Window& window,
                  const InstructionFilter& lds_filter, const InstructionFilter& global_filter) {
    const std::optional<FenceSequence> required =
        getAcquireSequence(family_, ordering.scope, mapped_function_.workgroup_mode);
    if (!required) return;
    const FenceSequence& sequence = *required;
    const ObligationOrigin origin{sequence.rule, Dispute::None, ordering.origin_kind,
                                  "an access from before an acquire is pending", ordering.line};
    if (ordering.orders_lds && !mapped_function_.workgroup_mode.tg_split)
      addObligation(origin, window.end, kLdsQueues, lds_filter);
    if (!ordering.orders_global) return;
    // The accesses retire before the first invalidate.
    std::optional<uint32_t> first_invalidate;
    for (const CacheOperation& step : mapped_function_.invalidates_caches
                                          ? sequence.cache_operations
                                          : std::vector<CacheOperation>()) {
      const std::optional<uint32_t> step_index = findCacheStep(sequence, step, ordering, window);
      if (!step_index) continue;
      first_invalidate = std::min(*step_index, first_invalidate.value_or(*step_index));
      if (!sequence.waits_around_cache_operations) continue;
      addObligation({sequence.rule, Dispute::InvalidateNotWaited, ordering.origin_kind,
                     "the invalidate of an acquire is pending", ordering.line},
                    window.end, kMemoryQueues, makeInstructionFilter(*step_index));
    }
    addObligation(origin, first_invalidate ? getPointBefore(code_, *first_invalidate) : window.end,
                  sequence.queues, global_filter);
  }

  void addVolatile(const MappedOp& mapped_op) {
    ++obligation_set_.checked_count;
    const ProgramPoint point = getPointBefore(code_, mapped_op.instruction);
    addObligation(
        {Rule::MmVolatile, Dispute::None, "volatile", "an earlier volatile access is pending"},
        point, kMemoryQueues, makeFlagFilter(kVolatile));
    if (family_.hasAllFeatures(kSystemStoreWaits) && mapped_op.op->memory[0].stores) {
      addObligation(
          {Rule::MmSysstore, Dispute::SystemStore, "volatile", "an earlier access is pending"},
          point, kMemoryQueues, makeFlagFilter(kGlobalAccess));
    }
  }

  const MappedFunction& mapped_function_;
  const Function& code_;
  const Family& family_;
  ObligationSet& obligation_set_;
  std::shared_ptr<std::vector<uint8_t>> access_flags_;
};

}  // namespace

std::optional<SyncScope> parseScope(llvm::StringRef name) {
  const bool is_single_space = name.consume_back("one-as");
  const auto scope = llvm::StringSwitch<std::optional<Scope>>(name.rtrim('-'))
                         .Cases({"singlethread", "wavefront"}, Scope::Wave)
                         .Case("workgroup", Scope::Workgroup)
                         .Case("cluster", Scope::Cluster)
                         .Case("agent", Scope::Agent)
                         .Case("", Scope::System)
                         .Default(std::nullopt);
  return scope ? std::optional(SyncScope{*scope, !is_single_space}) : std::nullopt;
}

std::optional<SyncScope> findScope(const Source& program, unsigned scope_id) {
  return scope_id < program.scopes.size() ? parseScope(program.scopes[scope_id]) : std::nullopt;
}

std::optional<SourceFence> decodeSnapshotFence(const SnapshotOp& op) {
  if (op.role != SnapshotOp::Role::Fence || op.immediates.size() < 2) return std::nullopt;
  return SourceFence{static_cast<llvm::AtomicOrdering>(op.immediates[0] & 7),
                     static_cast<unsigned>(op.immediates[1])};
}

void countFence(const SourceFence& fence, llvm::StringRef scope, FenceCounts& fence_counts) {
  const std::optional<SyncScope> parsed = parseScope(scope);
  if (!parsed || parsed->scope == Scope::Wave) return;
  fence_counts.incrementCount(FenceKind::Fence);
  const bool releases = llvm::isReleaseOrStronger(fence.ordering);
  const bool acquires = llvm::isAcquireOrStronger(fence.ordering);
  if (releases && fence.orders_lds) fence_counts.incrementCount(FenceKind::ReleaseLds);
  if (releases && fence.orders_global) fence_counts.incrementCount(FenceKind::ReleaseGlobal);
  if (acquires && fence.orders_lds) fence_counts.incrementCount(FenceKind::AcquireLds);
  if (acquires && fence.orders_global) fence_counts.incrementCount(FenceKind::AcquireGlobal);
}

void countAtomic(const MemoryOperand& access, FenceCounts& fence_counts) {
  if (!llvm::isStrongerThanMonotonic(access.ordering)) return;
  const std::optional<SyncScope> scope = parseScope(access.scope);
  if (!scope || scope->scope == Scope::Wave || access.space == as::PRIVATE_ADDRESS) return;
  const bool orders_lds = scope->across_spaces || access.space == as::LOCAL_ADDRESS;
  const bool orders_global = scope->across_spaces || access.space == as::GLOBAL_ADDRESS;
  const bool releases = access.stores && llvm::isReleaseOrStronger(access.ordering);
  const bool acquires = access.loads && llvm::isAcquireOrStronger(access.ordering);
  if (releases && orders_lds) fence_counts.incrementCount(FenceKind::AtomicReleaseLds);
  if (releases && orders_global) fence_counts.incrementCount(FenceKind::AtomicReleaseGlobal);
  if (acquires && orders_lds) fence_counts.incrementCount(FenceKind::AtomicAcquireLds);
  if (acquires && orders_global) fence_counts.incrementCount(FenceKind::AtomicAcquireGlobal);
}

void addFenceObligations(const MappedFunction& mapped_function, ObligationSet& obligation_set) {
  FenceObligationCollector(mapped_function, obligation_set).collectObligations();
}

}  // namespace waitfuzz
