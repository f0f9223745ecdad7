// Checks the cache-policy bits of atomic and volatile accesses (MM-SCOPE).
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

#include "oracles/memory/cache_policy.h"
#include "src/obligations/derive_obligations.h"
#include "src/obligations/fence_obligations.h"

namespace waitfuzz {
namespace {

// Returns std::nullopt if the scope of the access is unknown.
std::optional<int32_t> findRequiredPolicy(const MappedFunction& mapped_function,
                                          const MemoryOperand& access, AccessType type) {
  const Family& family = *mapped_function.code.family;
  if (llvm::isStrongerThanUnordered(access.ordering)) {
    return parseScope(access.scope).transform([&](SyncScope scope) {
      return getAtomicCachePolicy(family, type, scope.scope, mapped_function.workgroup_mode);
    });
  }
  const bool is_plain_volatile = access.is_volatile &&
                                 access.ordering == llvm::AtomicOrdering::NotAtomic &&
                                 type != AccessType::ReadModifyWrite;
  return is_plain_volatile ? getVolatileCachePolicy(family, type) : 0;
}

}  // namespace

void checkCachePolicies(const MappedFunction& mapped_function, ObligationSet& obligation_set) {
  const Family& family = *mapped_function.code.family;
  for (const MappedOp& mapped_op : mapped_function.mapping.ops) {
    const SnapshotOp& op = *mapped_op.op;
    // No other wave sees scratch, and LDS has no cache. The source itself gives the bits of a
    // buffer intrinsic and of a transfer.
    if (op.role != SnapshotOp::Role::Anchor || op.memory.size() != 1 ||
        !llvm::is_contained({Kind::VmemLoad, Kind::VmemStore, Kind::FlatLoad, Kind::FlatStore},
                            op.kind) ||
        !llvm::is_contained({llvm::AMDGPUAS::GLOBAL_ADDRESS, llvm::AMDGPUAS::FLAT_ADDRESS},
                            op.memory[0].space))
      continue;
    const MemoryOperand& access = op.memory[0];
    const Instruction& instruction = mapped_function.code.instructions[mapped_op.instruction];
    const AccessType type = instruction.hasFlag(kAtomic) ? AccessType::ReadModifyWrite
                            : access.stores              ? AccessType::Store
                                                         : AccessType::Load;
    const std::optional<int32_t> required = findRequiredPolicy(mapped_function, access, type);
    if (!required)
      obligation_set.unchecked_reasons.emplace_back("the scope of an atomic is not known");
    if (required.value_or(0) == 0) continue;
    ++obligation_set.checked_count;
    obligation_set.has_cache_policy = true;
    if (satisfiesCachePolicy(family, instruction.immediate, *required)) continue;
    const bool is_atomic = access.ordering != llvm::AtomicOrdering::NotAtomic;
    obligation_set.ordering_violations.push_back(
        {{Rule::MmScope, Dispute::None, "weak-cache-policy",
          is_atomic ? "this atomic lacks the cache-policy bits of its scope"
                    : "this volatile access lacks its cache-policy bits"},
         mapped_op.instruction,
         formatCachePolicy(family, *required),
         is_atomic ? "atomic" : "volatile"});
  }
}

}  // namespace waitfuzz
