#include "oracles/registers/dependencies.h"

#include <algorithm>

#include "oracles/analysis/mode_analysis.h"
#include "oracles/analysis/retirement.h"

namespace waitfuzz {
namespace {

constexpr QueueSet kExportQueues = makeQueueSet(Queue::Colors, Queue::Positions, Queue::Parameters,
                                                Queue::Primitives, Queue::Blends);

bool isExec(RegisterRange registers) { return registers.overlapsWith({unit::kExec, 2}); }

class PendingAccessCollector {
 public:
  PendingAccessCollector(const Function& function, const Instruction& instruction,
                         std::vector<PendingRange>& pending_ranges)
      : function_(function),
        instruction_(instruction),
        completion_queues_(instruction.queues & kCompletionQueues),
        pending_ranges_(pending_ranges) {}

  void collectCallerAccesses() {
    forEachQueue(instruction_.queues, [&](Queue queue) {
      if (queue == Queue::CalleeStores)
        return addPendingAccess({unit::kScratch, 1}, PendingKind::Operation, queue);
      addPendingAccess({queue == Queue::Scalar ? unit::kAnySgpr : unit::kAnyVgpr, 1},
                       PendingKind::Unknown, queue);
      addPendingAccess({unit::kAtReturn, 1}, PendingKind::Unknown, queue);
    });
  }

  void collectAccesses() {
    forEachQueue(instruction_.queues, [&](Queue queue) {
      if (containsQueue(kCompletionQueues, queue)) addResults(queue);
      if (containsQueue(kValuQueues | kSgprQueues, queue)) addAluResults(queue);
      addSources(queue);
      addPseudoRegisters(queue);
    });
  }

 private:
  // A complete operation has read its sources. A flat operation is complete only when both of its
  // halves are, so it gets one pending access for each half.
  void addPendingAccess(RegisterRange registers, PendingKind pending_kind, Queue queue) {
    const bool isfirst =
        instruction_.kind == Kind::BarrierSignalIsFirst && !instruction_.hasFlag(kIdInM0);
    PendingAccess pending_access{
        .queues = {queue, Queue::None, Queue::None},
        .pending_kind = pending_kind,
        .producer_kind = instruction_.kind,
        .halves = registers.halves,
        .flags = static_cast<uint8_t>(instruction_.flags & (kFlatEncoded | kPointSample | kAtomic)),
        .barrier_id =
            isfirst ? static_cast<int8_t>(instruction_.immediate) : PendingAccess::kNoBarrier};
    const auto push_range = [&] {
      pending_ranges_.push_back({registers.first, registers.count, pending_access});
    };
    if (const QueueSet implying_queues = getImplyingQueues(queue) & function_.family->getQueues()) {
      pending_access.queues[1] = getFirstQueue(implying_queues);
      pending_access.queues[2] = getFirstQueue(implying_queues & (implying_queues - 1));
      return push_range();
    }
    if (containsQueue(kCompletionQueues, queue) || completion_queues_ == 0) return push_range();
    forEachQueue(completion_queues_, [&](Queue completion) {
      pending_access.queues[1] = completion;
      push_range();
    });
  }

  void addResults(Queue queue) {
    for (RegisterRange written : function_.getWrites(instruction_)) {
      if (function_.modes.ecc) written.halves = kBothHalves;  // HAZ-D16-ECC
      addPendingAccess(written, PendingKind::Result, queue);
    }
  }

  void addAluResults(Queue queue) {
    for (const RegisterRange written : function_.getWrites(instruction_)) {
      const bool is_counted =
          containsQueue(kValuQueues, queue)
              ? written.isVector()
              : written.is_tracked && getSgprWriteQueue(instruction_.kind, written) == queue;
      if (is_counted) addPendingAccess(written, PendingKind::Result, queue);
    }
  }

  bool isSourcePending(Queue queue, RegisterRange source) const {
    if (containsQueue(kExportQueues | makeQueueSet(Queue::GdsSources), queue)) {
      return source.isVector() || isExec(source);
    }
    if (queue == Queue::StoreData) return source.is_store_data;
    if (containsQueue(kSourceQueues | kValuQueues, queue)) return source.isVector();
    return containsQueue(kTranslationQueues, queue);
  }

  void addSources(Queue queue) {
    // A prefetch from a wrong address does not affect results.
    if (instruction_.kind == Kind::VmemPrefetch) return;
    for (const RegisterRange source : function_.getReads(instruction_)) {
      if (isSourcePending(queue, source)) addPendingAccess(source, PendingKind::Source, queue);
    }
  }

  // Adds an access to a pseudo-register only if an instruction of the function checks it.
  void addPseudoRegisters(Queue queue) {
    const auto add_pseudo_register = [&](uint32_t consumer_flags, RegisterUnit unit) {
      if ((function_.flags & consumer_flags) != 0)
        addPendingAccess({unit, 1}, PendingKind::Operation, queue);
    };
    if (queue == Queue::CalleeStores ||
        (queue == Queue::Stores && instruction_.hasFlag(kScratchStore))) {
      add_pseudo_register(kDealloc, unit::kScratch);
    }
    if (containsQueue(kTranslationQueues, queue))
      add_pseudo_register(kNeedsXZero, unit::kTranslated);
    if (queue == Queue::Gds) add_pseudo_register(kWaveSync, unit::kGds);
    if (function_.family->getCounter(queue) == Counter::Vm)
      add_pseudo_register(kGsDone, unit::kVmem);
    if (function_.hasKind(Kind::Return) && containsQueue(kCompletionQueues, queue) &&
        queue != Queue::Stores) {
      const bool accesses_registers =
          instruction_.write_count != 0 || containsQueue(kExportQueues, queue);
      addPendingAccess({unit::kAtReturn, 1},
                       accesses_registers ? PendingKind::Result : PendingKind::Operation, queue);
    }
  }

  const Function& function_;
  const Instruction& instruction_;
  QueueSet completion_queues_;
  std::vector<PendingRange>& pending_ranges_;
};

std::optional<Conflict> findOperationConflict(const PendingAccess& pending_access,
                                              const Instruction& consumer, RegisterUnit unit) {
  switch (unit) {
    case unit::kAtReturn:
      return Conflict{Rule::AbiRet, pending_access.pending_kind == PendingKind::Operation
                                        ? Dispute::PendingAtReturn
                                        : Dispute::None};  // D11
    case unit::kScratch:
      return Conflict{Rule::EndScratch};
    case unit::kGds:
      return Conflict{Rule::HazGws};
    case unit::kVmem:
      return Conflict{Rule::EndEarly};
    default:
      break;
  }
  if (consumer.hasFlag(kContinuesAtomics) && (pending_access.flags & kAtomic) != 0)
    return std::nullopt;
  return Conflict{consumer.hasFlag(kAtomic) ? Rule::XAtomic : Rule::XDef,
                  pending_access.getPrimaryQueue() == Queue::AsyncTranslations
                      ? Dispute::AsyncReplay
                      : Dispute::None};  // D4
}

// VALU results and sources, and the sources of memory operations, are interlocked, except under
// HAZ-LDSDIR and in expert mode.
std::optional<Conflict> findPipelineConflict(const Function& function,
                                             const PendingAccess& pending_access,
                                             const Instruction& consumer) {
  const bool from_valu = containsQueue(kValuQueues, pending_access.getPrimaryQueue());
  if (consumer.kind == Kind::LdsDirect) {
    return function.modes.is_final_code ? std::optional(Conflict{Rule::HazLdsdir}) : std::nullopt;
  }
  if (!consumer.hasFlag(kInExpertMode) || (from_valu && isValu(consumer.kind))) return std::nullopt;
  return Conflict{from_valu ? Rule::XpVavdst : Rule::XpVmvsrc};
}

std::optional<Conflict> findSourceConflict(const PendingAccess& pending_access,
                                           const Instruction& consumer) {
  const Queue queue = pending_access.getPrimaryQueue();
  if (containsQueue(kExportQueues, queue)) return Conflict{Rule::HazWarExp};
  if (queue == Queue::GdsSources) return Conflict{Rule::HazWarGds};
  if (queue == Queue::StoreData) return Conflict{Rule::HazWarGfx6};
  if (consumer.hasFlag(kFlatEncoded) && !consumer.hasFlag(kAtomic) &&
      queue == Queue::VmemTranslations)
    return Conflict{Rule::XWar, Dispute::FlatOverwritesSource};
  if (isVmem(consumer.kind) || consumer.hasFlag(kFlatEncoded)) return std::nullopt;  // X-GROUP
  return Conflict{Rule::XWar,
                  queue == Queue::AsyncTranslations ? Dispute::AsyncReplay : Dispute::None};  // D4
}

std::optional<Conflict> findOverwriteConflict(const Function& function,
                                              const PendingAccess& pending_access,
                                              const Instruction& consumer) {
  const Family& family = *function.family;
  const Queue queue = pending_access.getPrimaryQueue();
  const bool on_lds = queue == Queue::Lds || queue == Queue::FlatLds;
  const Kind kind = pending_access.producer_kind != Kind::FlatLoad
                        ? pending_access.producer_kind
                        : (on_lds ? Kind::Lds : Kind::VmemLoad);
  const bool vmem = isVmem(kind) && family.hasAllFeatures(kOrderedVmemWrites);  // HAZ-WAW-VMEM
  const bool in_order =
      consumer.kind == kind && !consumer.hasFlag(kFlatEncoded) &&
      (vmem || kind == Kind::Lds || kind == Kind::Gds || kind == Kind::LdsDirect);  // HAZ-WAW-DS
  if (!in_order) return Conflict{Rule::HazWaw};
  if (function.modes.point_sampling &&
      ((pending_access.flags | consumer.flags) & kPointSample) != 0) {
    return Conflict{Rule::HazWawPsa};
  }
  if ((pending_access.flags & kFlatEncoded) != 0)
    return Conflict{Rule::HazWaw, Dispute::WriteOverFlat};
  if (vmem && function.modes.strict && family.hasAllFeatures(kLateWriteBack)) {
    return Conflict{Rule::OrdWb, Dispute::WriteBackOrder};  // D5
  }
  return std::nullopt;
}

std::optional<Conflict> findRegisterConflict(const Function& function,
                                             const PendingAccess& pending_access,
                                             const Instruction& consumer, const Access& access) {
  const Queue queue = pending_access.getPrimaryQueue();
  if (pending_access.pending_kind == PendingKind::Unknown) return Conflict{Rule::AbiEntry};
  if (pending_access.pending_kind == PendingKind::Source && !access.writes) return std::nullopt;
  if ((pending_access.halves & access.operand.halves) == 0) {
    const bool merges_halves = pending_access.pending_kind == PendingKind::Result &&
                               containsQueue(kCompletionQueues, queue) && isValu(consumer.kind) &&
                               function.family->hasAllFeatures(kValuMergesHalves);
    return merges_halves ? std::optional(Conflict{Rule::HazD16}) : std::nullopt;
  }
  if (containsQueue(kValuQueues | kSourceQueues, queue)) {
    return findPipelineConflict(function, pending_access, consumer);
  }
  if (pending_access.pending_kind == PendingKind::Source)
    return findSourceConflict(pending_access, consumer);
  if (containsQueue(kSgprQueues, queue)) {
    const bool needs_wait =
        isValu(consumer.kind) || (consumer.kind == Kind::Salu && queue == Queue::SaluToSgpr);
    return needs_wait && !access.writes ? std::optional(Conflict{Rule::HazSgpr12}) : std::nullopt;
  }
  if (access.first == unit::kScc) {
    // If the wave deallocates its VGPRs and then ends, nothing reads SCC, so the order of the two
    // writes is irrelevant.
    const bool is_before_end = consumer.hasFlag(kAllocatesVgprs) &&
                               &consumer != &function.instructions.back() &&
                               (&consumer)[1].class_name == "end";
    return is_before_end ? std::nullopt : std::optional(Conflict{Rule::HazScc});
  }
  return access.writes ? findOverwriteConflict(function, pending_access, consumer)
                       : Conflict{Rule::HazRaw};
}

}  // namespace

void findPendingAccesses(const Function& function, uint32_t index,
                         std::vector<PendingRange>& pending_ranges) {
  pending_ranges.clear();
  if (index != kCaller)
    return PendingAccessCollector(function, function.instructions[index], pending_ranges)
        .collectAccesses();
  PendingAccessCollector(function, {.queues = getEventQueues(function, index)}, pending_ranges)
      .collectCallerAccesses();
}

void findAccesses(const Function& function, const Instruction& instruction,
                  std::vector<Access>& accesses) {
  accesses.clear();
  const auto add_operand = [&](RegisterRange operand, bool writes) {
    const bool is_vector = operand.isVector();
    RegisterRange unindexed = operand;
    unindexed.indexed = false;
    if (!operand.indexed) accesses.push_back({operand.first, operand.count, unindexed, writes});
    const RegisterUnit end = is_vector ? unit::kAgpr : unit::kVcc;
    if (operand.indexed && operand.first < end)
      accesses.push_back(
          {operand.first, static_cast<uint16_t>(end - operand.first), operand, writes});
    if (function.callable && (is_vector || operand.first < unit::kTtmp)) {
      accesses.push_back({is_vector ? unit::kAnyVgpr : unit::kAnySgpr, 1, unindexed, writes});
    }
  };
  for (const RegisterRange read : function.getReads(instruction))
    add_operand(read, /*writes=*/false);
  for (const RegisterRange written : function.getWrites(instruction))
    add_operand(written, /*writes=*/true);

  const auto add_pseudo_register = [&](RegisterUnit unit) {
    accesses.push_back({unit, 1, {unit, 1}, /*writes=*/false});
  };
  if (instruction.kind == Kind::Return) add_pseudo_register(unit::kAtReturn);
  if (!instruction.hasFlag(kDealloc | kNeedsXZero | kWaveSync | kGsDone)) return;
  if (instruction.hasFlag(kDealloc)) add_pseudo_register(unit::kScratch);
  if (instruction.hasFlag(kNeedsXZero) && function.modes.is_final_code)
    add_pseudo_register(unit::kTranslated);
  if (instruction.hasFlag(kWaveSync)) add_pseudo_register(unit::kGds);
  if (instruction.hasFlag(kGsDone)) add_pseudo_register(unit::kVmem);
}

bool supersedesPendingAccess(const Instruction& instruction, const Access& access,
                             const PendingAccess& pending_access) {
  if (!access.writes || access.operand.indexed) return false;
  // HAZ-SGPR12 concerns the value that is read, and the later write has its own pending access.
  if (containsQueue(kSgprQueues, pending_access.getPrimaryQueue()))
    return (instruction.queues & kSgprQueues) != 0;
  return pending_access.pending_kind == PendingKind::Result &&
         containsQueue(kValuQueues, pending_access.getPrimaryQueue()) && isValu(instruction.kind) &&
         (pending_access.halves & ~access.operand.halves) == 0;
}

std::optional<Conflict> findConflict(const Function& function, const PendingAccess& pending_access,
                                     const Instruction& consumer, const Access& access) {
  if (access.first >= unit::kAtReturn && access.first < unit::kVgpr) {
    return findOperationConflict(pending_access, consumer, access.first);
  }
  std::optional<Conflict> conflict =
      findRegisterConflict(function, pending_access, consumer, access);
  if (conflict && access.operand.indexed)
    return Conflict{.rule = conflict->rule, .is_indexed = true};
  return conflict;
}

}  // namespace waitfuzz
