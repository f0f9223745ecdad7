// Instruction kinds and flags, and the queues in which their events retire.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "oracles/wait.h"

namespace waitfuzz {

// Classifies an instruction by its effect on counters and barriers.
enum class Kind : uint8_t {
  Other,  // Increments no counter. Includes the cache operations under CACHE-INV.
  Salu,
  Valu,  // XP-VAVDST has these four classes.
  ValuDouble,
  ValuTranscendental,
  ValuMatrix,
  Wait,
  Nop,
  Sleep,
  Branch,
  Call,    // ABI-CALL
  Return,  // ABI-RET
  End,     // END-WAIT. A tail call too: its callee starts under ABI-ENTRY.

  Scalar,          // INC-SMEM, INC-SINV
  ScalarPrefetch,  // INC-NONE
  VmemPrefetch,
  VmemLoad,   // INC-LOAD, INC-GLOBAL; global_inv under CACHE-12; CACHE-WBL2
  VmemStore,  // INC-STORE, INC-GLOBAL; global_wb under CACHE-12
  Sample,     // INC-SAMPLE
  Bvh,        // INC-BVH
  FlatLoad,   // INC-FLAT, where the address may be in LDS or in memory
  FlatStore,
  LdsDma,      // DMA-CNT
  AsyncLoad,   // ASY-CNT
  AsyncStore,  // ASY-CNT
  Tensor,      // TEN-ORD
  Lds,         // INC-LDS
  Gds,         // INC-GDS
  LdsDirect,   // INC-LDSDIR

  ExportColor,  // INC-EXP, in the families of ORD-EXP
  ExportPosition,
  ExportParameter,
  ExportPrimitive,
  ExportBlend,
  Message,       // INC-MSG
  MessageReply,  // INC-MSGRTN

  Barrier,  // BAR-MONO
  BarrierSignal,
  BarrierSignalIsFirst,  // INC-BAR
  BarrierWait,
  BarrierInit,
  BarrierJoin,
  BarrierLeave,  // INC-BAR
  BarrierState,  // INC-BAR
  BarrierWakeup,
};
inline constexpr size_t kKindCount = toIndex(Kind::BarrierWakeup) + 1;

constexpr bool isValu(Kind kind) { return kind >= Kind::Valu && kind <= Kind::ValuMatrix; }
constexpr bool isSmem(Kind kind) { return kind == Kind::Scalar || kind == Kind::ScalarPrefetch; }
constexpr bool isVmem(Kind kind) { return kind >= Kind::VmemPrefetch && kind <= Kind::Tensor; }
constexpr bool isMemory(Kind kind) { return kind >= Kind::Scalar && kind <= Kind::LdsDirect; }
constexpr bool isExport(Kind kind) {
  return kind >= Kind::ExportColor && kind <= Kind::ExportBlend;
}
constexpr bool isBarrier(Kind kind) { return kind >= Kind::Barrier; }

// Instruction properties that the rules need in addition to Kind, one bit each.
enum InstructionFlag : uint32_t {
  kFlatEncoded = 1U << 0,     // flat_*, even if it is known to address only memory or only LDS.
  kSegmentEncoded = 1U << 1,  // global_* and scratch_*
  kAtomic = 1U << 2,          // A read-modify-write.
  kCacheOp = 1U << 3,
  kScratchStore = 1U << 4,     // END-SCRATCH
  kPointSample = 1U << 5,      // HAZ-WAW-PSA
  kAlwaysGds = 1U << 6,        // HAZ-GDS-ALWAYS
  kWaveSync = 1U << 7,         // HAZ-GWS
  kDrainsX = 1U << 8,          // X-DRAIN
  kNeedsXZero = 1U << 9,       // X-DEF, X-ATOMIC
  kDealloc = 1U << 10,         // MSG_DEALLOC_VGPRS
  kAllocatesVgprs = 1U << 11,  // s_alloc_vgpr
  kGsDone = 1U << 12,          // END-EARLY
  kReadsVccz = 1U << 13,
  kIsSoftWait = 1U << 14,  // A wait that the compiler may remove if it is already satisfied.
  kIdInM0 = 1U << 15,      // The barrier id is in m0, whose value is unknown.
  // These set a mode to the instruction's immediate, or to an unknown value if that is negative.
  kSetsBanks = 1U << 16,   // MSB-BANK, in the layout of s_set_vgpr_msb.
  kSetsExpert = 1U << 17,  // XP-MODE
  // s_set_gpr_idx_*. The immediate has one bit for each OperandRole that m0 is added to. Bits 8 and
  // above hold the index plus 1, or 0 if the index is unknown.
  kSetsIndexing = 1U << 18,
  kWritesMode = 1U << 19,  // MSB-SETREG
  // These are set by annotateInstructions().
  kInExpertMode = 1U << 20,
  kContinuesAtomics = 1U << 21,  // X-ATOMIC
  // Scalar arithmetic on the instruction's reads and its immediate, and the branches on it.
  kMovesConstant = 1U << 22,
  kAddsConstant = 1U << 23,
  kComparesConstant = 1U << 24,
  kComparesPair = 1U << 25,
  kBranchesIfScc = 1U << 26,  // The second successor of its block is the branch target.
  kBranchesUnlessScc = 1U << 27,
  // REPLAY_MODE in MODE. An unknown value is treated as multi-group, which has weaker guarantees.
  kSetsSingleGroup = 1U << 28,
  kSetsMultiGroup = 1U << 29,
  kAsyncArrive = 1U << 30,  // ASY-ARRIVE
};

// A bit mask of the outcomes for which a comparison sets SCC.
enum ComparisonOutcome : uint8_t { kLess = 1, kEqual = 2, kGreater = 4, kSigned = 8 };

// A class of events on one counter (ORD-GEN). Only events of one queue count as younger than each
// other, and only if the queue is ordered.
enum class Queue : uint8_t {
  // An event in these queues retires when its operation is complete.
  Loads,           // ORD-LDST. Before gfx10 the stores are in it too (ORD-VM9).
  Stores,          // ORD-LDST
  Samples,         // ORD-SAMPLE10, ORD-SAMPLE12
  Bvh,             // ORD-SAMPLE10, ORD-SAMPLE12
  Lds,             // ORD-LDS
  Gds,             // ORD-GDS
  Scalar,          // ORD-SMEM
  FlatMemory,      // ORD-FLAT9, on vmcnt
  FlatLds,         // ORD-FLAT9, on lgkmcnt
  Messages,        // ORD-MSG
  MessageReplies,  // ORD-MSGRTN
  BarrierResults,  // HAZ-SCC
  AsyncLoads,      // ASY-ORD
  AsyncStores,     // ASY-ORD
  Tensors,         // TEN-ORD
  LdsDirect,       // ORD-LDSDIR
  Colors,          // ORD-EXP
  Positions,
  Parameters,
  Primitives,
  Blends,
  // These queues count one stage of an operation, or operations assumed of another function.
  CalleeStores,        // ABI-RET
  GdsSources,          // HAZ-WAR-GDS
  StoreData,           // HAZ-WAR-GFX6
  VmemTranslations,    // X-ORD
  ScalarTranslations,  // X-ORD
  AsyncTranslations,   // X-TENSOR
  LdsSources,          // XP-VMVSRC
  FlatSources,
  VmemSources,
  Valu,  // XP-VAVDST
  ValuDouble,
  ValuTranscendental,
  ValuMatrix,
  SaluToSgpr,  // HAZ-SGPR12
  ValuToSgpr,
  ValuToVcc,
  None,
};

inline constexpr auto kQueues = kEnumValues<Queue, toIndex(Queue::None)>;

// A set of queues, one bit each.
using QueueSet = uint64_t;

template <typename... Queues>
constexpr QueueSet makeQueueSet(Queue queue, Queues... other_queues) {
  return ((QueueSet{1} << toIndex(queue)) | ... | makeQueueSet(other_queues));
}
constexpr bool containsQueue(QueueSet set, Queue queue) { return (set & makeQueueSet(queue)) != 0; }
// Returns the lowest queue in `set`, or Queue::None if `set` is empty.
constexpr Queue getFirstQueue(QueueSet set) {
  return static_cast<Queue>(std::countr_zero(set | makeQueueSet(Queue::None)));
}

template <typename Visit>
constexpr void forEachQueue(QueueSet set, Visit visit) {
  for (; set != 0; set &= set - 1) visit(getFirstQueue(set));
}

inline constexpr QueueSet kCompletionQueues = makeQueueSet(Queue::CalleeStores) - 1;
inline constexpr QueueSet kAsyncQueues =
    makeQueueSet(Queue::AsyncLoads, Queue::AsyncStores, Queue::Tensors);
inline constexpr QueueSet kTranslationQueues =
    makeQueueSet(Queue::VmemTranslations, Queue::ScalarTranslations, Queue::AsyncTranslations);
inline constexpr QueueSet kSourceQueues =
    makeQueueSet(Queue::LdsSources, Queue::FlatSources, Queue::VmemSources);
inline constexpr QueueSet kValuQueues =
    makeQueueSet(Queue::Valu, Queue::ValuDouble, Queue::ValuTranscendental, Queue::ValuMatrix);
inline constexpr QueueSet kSgprQueues =
    makeQueueSet(Queue::SaluToSgpr, Queue::ValuToSgpr, Queue::ValuToVcc);

constexpr bool isOrdered(Queue queue) {
  return !containsQueue(
      makeQueueSet(Queue::Scalar, Queue::FlatMemory, Queue::FlatLds, Queue::BarrierResults,
                   Queue::CalleeStores, Queue::ScalarTranslations) |
          kSgprQueues,
      queue);
}

// Returns the queues that imply `queue`: when one of their events retires, so does each event of
// `queue` that is not younger.
constexpr QueueSet getImplyingQueues(Queue queue) {
  if (queue == Queue::VmemTranslations)
    return makeQueueSet(Queue::Loads, Queue::Stores);                     // X-IMPLY, X-ORD
  return queue == Queue::CalleeStores ? makeQueueSet(Queue::Stores) : 0;  // ORD-LDST
}

}  // namespace waitfuzz
