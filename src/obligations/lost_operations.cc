// Checks that the passes before the snapshot neither drop nor weaken a synchronization operation.
// All other obligations start from the snapshot, and so cannot detect that.
//
// An operation is checked only if its block is still in the snapshot, since dead blocks are
// deleted. Its counterpart may be in any block, since blocks are merged and split.
#include <map>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"

#include "oracles/encoding.h"
#include "src/obligations/derive_obligations.h"
#include "src/obligations/fence_obligations.h"

namespace waitfuzz {
namespace {

using OpRole = SnapshotOp::Role;

class LostOperationChecker {
 public:
  LostOperationChecker(const MappedFunction& mapped_function, ObligationSet& obligation_set)
      : mapped_function_(mapped_function), obligation_set_(obligation_set) {
    for (const SnapshotBlock& block : mapped_function.snapshot.blocks) {
      if (!block.name.empty()) block_names_.insert(block.name);
      for (const SnapshotOp& op : block.ops) {
        if (op.role != OpRole::Anchor || isBarrier(op.kind))
          distinct_ops_.try_emplace(
              {op.opcode, op.immediates, op.named_wait ? toString(*op.named_wait) : ""}, &op);
      }
    }
  }

  void checkOperations() {
    for (const SourceSyncOperation& operation : mapped_function_.source.sync_operations) {
      if (!operation.is_in_entry_block && !block_names_.contains(operation.block_name)) continue;
      const std::optional<ObligationOrigin> origin = findLoss(operation);
      if (origin && !isReported(origin->detail))
        obligation_set_.ordering_violations.push_back(
            {*origin, 0, "", std::string(origin->detail)});
    }
  }

 private:
  std::optional<ObligationOrigin> findLoss(const SourceSyncOperation& operation) const {
    const auto make_origin = [&](Rule rule, const char* attribute, const char* message) {
      return ObligationOrigin{rule, Dispute::None, "dropped", message, operation.line, attribute};
    };
    switch (operation.kind) {
      case SourceSyncOperation::Kind::Fence:
        if (hasFence(operation)) break;
        return make_origin(Rule::MmOrder, "fence",
                           "a fence of the source is missing or weakened in this function");
      case SourceSyncOperation::Kind::Wait:
        if (hasWait(operation)) break;
        return make_origin(Rule::CntWait, "explicit",
                           "a wait of the source is missing or weakened in this function");
      case SourceSyncOperation::Kind::WaitForMarks:
        if (hasMarkWait(operation)) break;
        return make_origin(Rule::MarkSeq, "mark",
                           "a wait for async marks is missing or weakened in this function");
      case SourceSyncOperation::Kind::Barrier:
        if (hasBarrier()) break;
        return make_origin(Rule::BarOrder, "barrier",
                           "a barrier of the source is missing from this function");
    }
    return std::nullopt;
  }

  bool isReported(std::string_view attribute) const {
    return llvm::any_of(
        obligation_set_.ordering_violations, [&](const OrderingViolation& violation) {
          return violation.origin.kind == "dropped" && violation.attribute == attribute;
        });
  }

  bool hasOperation(OpRole role, llvm::function_ref<bool(const SnapshotOp&)> is_counterpart) const {
    return llvm::any_of(llvm::make_second_range(distinct_ops_), [&](const SnapshotOp* op) {
      return op->role == role && is_counterpart(*op);
    });
  }

  // A fence of unknown scope is unchecked, so it counts as a counterpart here. So does a wait that
  // cannot be decoded in hasWait().
  bool hasFence(const SourceSyncOperation& fence) const {
    const std::optional<SyncScope> required = findScope(mapped_function_.program, fence.operand);
    if (!required || required->scope == Scope::Wave) return true;
    return hasOperation(OpRole::Fence, [&](const SnapshotOp& op) {
      const std::optional<SourceFence> candidate = decodeSnapshotFence(op);
      const std::optional<SyncScope> actual =
          candidate ? findScope(mapped_function_.program, candidate->scope) : std::nullopt;
      return !actual || (actual->scope >= required->scope &&
                         (actual->across_spaces || !required->across_spaces) &&
                         llvm::isAtLeastOrStrongerThan(candidate->ordering, fence.ordering));
    });
  }

  bool hasWait(const SourceSyncOperation& wait) const {
    const Family& family = *mapped_function_.code.family;
    const WaitFormat* format = family.findFormat(wait.mnemonic);
    const Wait required =
        format != nullptr ? decodeSourceWait(family, *format, wait.operand) : Wait();
    return required.empty() || hasOperation(OpRole::Wait, [&](const SnapshotOp& op) {
             const std::optional<Wait> actual = decodeSnapshotWait(family, op);
             return !actual || llvm::all_of(kCounters, [&](Counter counter) {
               return (*actual)[counter] <= required[counter];
             });
           });
  }

  bool hasMarkWait(const SourceSyncOperation& wait) const {
    return hasOperation(OpRole::WaitForMarks, [&](const SnapshotOp& op) {
      return op.immediates.empty() || op.immediates.front() <= wait.operand;
    });
  }

  // BAR-SOLO lets a compiler drop the barriers of a single wave. It may infer the workgroup size of
  // a callable function from the callers.
  bool hasBarrier() const {
    return mapped_function_.workgroup_mode.is_single_wave || mapped_function_.source.callable ||
           hasOperation(OpRole::Anchor, [](const SnapshotOp& op) {
             return op.kind == Kind::Barrier || op.kind == Kind::BarrierWait;
           });
  }

  const MappedFunction& mapped_function_;
  ObligationSet& obligation_set_;
  llvm::StringSet<> block_names_;
  // One operation for each opcode and operands, which bounds the time of each search.
  std::map<std::tuple<llvm::StringRef, llvm::SmallVector<int64_t, 2>, std::string>,
           const SnapshotOp*>
      distinct_ops_;
};

}  // namespace

void checkLostOperations(const MappedFunction& mapped_function, ObligationSet& obligation_set) {
  LostOperationChecker(mapped_function, obligation_set).checkOperations();
}

}  // namespace waitfuzz
