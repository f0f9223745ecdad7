#include "src/obligations/source_mapping.h"

#include <map>
#include <set>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

#include "src/obligations/fence_obligations.h"

namespace waitfuzz {
namespace {

using AccessKind = SourceAccess::AccessKind;

// Returns an empty string for an unnamed value, because other passes change its slot number.
llvm::StringRef getValueName(const MemoryOperand& operand) {
  llvm::StringRef name = operand.value;
  return name.consume_front("%ir.") && !name.empty() && !llvm::isDigit(name.front())
             ? name.trim('"')
             : "";
}

// A kernel argument is loaded under its name with the suffix ".load".
const Address* findPointer(const SourceFunction& source, llvm::StringRef name) {
  auto found = source.pointers.find(name);
  if (found == source.pointers.end() && name.consume_back(".load"))
    found = source.pointers.find(name);
  if (found == source.pointers.end()) return nullptr;
  // After %p2 is deleted, the backend may reuse that name for a copy of %p.
  while (!name.empty() && llvm::isDigit(name.back())) {
    name = name.drop_back();
    if (source.pointers.contains(name)) return nullptr;
  }
  return &found->second;
}

// Pairs `ops` with `items` by their position in a block, for each block that has equally many of
// both.
template <typename Item, typename Callback>
void pairByPosition(const MappedFunction& mapped_function, llvm::ArrayRef<size_t> ops,
                    llvm::ArrayRef<const Item*> items, Callback on_pair) {
  std::map<llvm::StringRef, std::pair<std::vector<size_t>, std::vector<const Item*>>> blocks;
  for (const size_t op : ops)
    blocks[mapped_function.snapshot.blocks[mapped_function.mapping.ops[op].block].name]
        .first.push_back(op);
  for (const Item* item : items) blocks[item->block_name].second.push_back(item);
  for (const auto& [name, block_contents] : blocks) {
    const auto& [block_ops, block_items] = block_contents;
    // Unnamed blocks cannot be distinguished.
    if (block_ops.size() != block_items.size() ||
        (name.empty() && mapped_function.mapping.ops[block_ops.front()].block !=
                             mapped_function.mapping.ops[block_ops.back()].block))
      continue;
    for (const auto [op, item] : llvm::zip(block_ops, block_items)) on_pair(op, item);
  }
}

}  // namespace

std::vector<SourceOrigins> findAccessOrigins(const MappedFunction& mapped_function) {
  // A wide access may have been merged from several narrow accesses.
  constexpr int64_t kMaxAccessSize = 128;
  const SourceFunction& source = mapped_function.source;
  std::map<std::tuple<AccessKind, uint64_t, int64_t>, std::vector<const SourceAccess*>> by_address;
  for (const SourceAccess& access : source.accesses)
    by_address[{access.kind, access.address.base_hash, access.address.constant_offset}].push_back(
        &access);

  std::vector<SourceOrigins> all_origins(mapped_function.mapping.ops.size());
  std::set<const SourceAccess*> matched_by_name;
  for (const auto [mapped_op, origins] : llvm::zip(mapped_function.mapping.ops, all_origins)) {
    const SnapshotOp& op = *mapped_op.op;
    if (op.memory.size() != 1 || op.kind == Kind::LdsDma || op.kind >= Kind::Gds ||
        (op.kind >= Kind::AsyncLoad && op.kind <= Kind::Tensor))
      continue;
    const MemoryOperand& operand = op.memory.front();
    if (!llvm::is_contained({llvm::AMDGPUAS::FLAT_ADDRESS, llvm::AMDGPUAS::GLOBAL_ADDRESS,
                             llvm::AMDGPUAS::LOCAL_ADDRESS},
                            operand.space))
      continue;
    origins.operand = &operand;
    origins.address = findPointer(source, getValueName(operand));
    if (origins.address == nullptr) continue;
    const AccessKind kind = operand.stores ? AccessKind::Store : AccessKind::Load;
    const int64_t constant = origins.address->constant_offset;
    for (auto entry = by_address.lower_bound(
             {kind, origins.address->base_hash,
              std::max(constant, INT64_MIN + kMaxAccessSize) - kMaxAccessSize});
         entry != by_address.end() &&
         entry->first <=
             std::tuple(kind, origins.address->base_hash,
                        std::min(constant, INT64_MAX - kMaxAccessSize) + kMaxAccessSize);
         ++entry) {
      llvm::append_range(origins.candidates, entry->second);
      if (std::get<2>(entry->first) == constant && entry->second.size() == 1)
        matched_by_name.insert(entry->second.front());
    }
  }
  // A larger candidate set is too imprecise to justify the time to compare it.
  constexpr size_t kMaxCandidates = 2048;
  std::map<std::pair<AccessKind, unsigned>, llvm::SmallVector<const SourceAccess*, 2>> unmatched;
  for (const SourceAccess& access : source.accesses) {
    for (const unsigned space : {llvm::AMDGPUAS::FLAT_ADDRESS, llvm::AMDGPUAS::GLOBAL_ADDRESS,
                                 llvm::AMDGPUAS::LOCAL_ADDRESS}) {
      // The backend may infer the address space of a flat pointer.
      if (!matched_by_name.contains(&access) &&
          (access.space == space || access.space == llvm::AMDGPUAS::FLAT_ADDRESS))
        unmatched[{access.kind, space}].push_back(&access);
    }
  }
  for (SourceOrigins& origins : all_origins) {
    if (origins.operand == nullptr || origins.address != nullptr || source.calls_definitions)
      continue;
    const auto& candidates = unmatched[{
        origins.operand->stores ? AccessKind::Store : AccessKind::Load, origins.operand->space}];
    if (candidates.size() <= kMaxCandidates) origins.candidates = candidates;
  }
  return all_origins;
}

namespace {

void pairTransfers(const MappedFunction& mapped_function, llvm::ArrayRef<size_t> ops,
                   llvm::ArrayRef<const SourceAccess*> dmas,
                   std::vector<SourceOrigins>& all_origins) {
  // Transfers that do not alias may be reordered, so the pointer name takes priority over the
  // position.
  for (const size_t op : ops) {
    for (const MemoryOperand& operand : mapped_function.mapping.ops[op].op->memory) {
      const Address* address = operand.stores && !operand.loads
                                   ? findPointer(mapped_function.source, getValueName(operand))
                                   : nullptr;
      if (address == nullptr) continue;
      for (const SourceAccess* dma : dmas) {
        if (dma->address.base_hash == address->base_hash &&
            dma->address.constant_offset == address->constant_offset)
          all_origins[op].candidates.push_back(dma);
      }
    }
  }
  pairByPosition<SourceAccess>(mapped_function, ops, dmas, [&](size_t op, const SourceAccess* dma) {
    auto& candidates = all_origins[op].candidates;
    if (candidates.empty() || llvm::is_contained(candidates, dma)) candidates = {dma};
  });
  for (const size_t op : ops) {
    if (all_origins[op].candidates.empty()) llvm::append_range(all_origins[op].candidates, dmas);
  }
}

}  // namespace

std::vector<SourceOrigins> findDmaOrigins(const MappedFunction& mapped_function) {
  std::vector<SourceOrigins> all_origins(mapped_function.mapping.ops.size());
  if (mapped_function.source.calls_definitions) return all_origins;
  // An async transfer may be reordered with a synchronous transfer to the same address, so the two
  // kinds are paired separately.
  std::array<std::vector<const SourceAccess*>, 2> dmas;
  for (const SourceAccess& access : mapped_function.source.accesses) {
    if (access.kind == AccessKind::Dma) dmas[access.async ? 1 : 0].push_back(&access);
  }
  std::array<std::vector<size_t>, 2> ops;
  for (const auto& [index, mapped_op] : llvm::enumerate(mapped_function.mapping.ops)) {
    if (mapped_op.op->kind != Kind::LdsDma) continue;
    // In a release with async transfers, the last operand is nonzero for an async transfer.
    const auto& immediates = mapped_op.op->immediates;
    ops[!dmas[1].empty() && !immediates.empty() && immediates.back() != 0 ? 1 : 0].push_back(index);
  }
  for (const size_t async : {0, 1})
    pairTransfers(mapped_function, ops[async], dmas[async], all_origins);
  return all_origins;
}

llvm::DenseMap<const SnapshotOp*, SourceFence> findFenceOrigins(
    const MappedFunction& mapped_function) {
  llvm::DenseMap<const SnapshotOp*, SourceFence> fence_origins;
  std::vector<size_t> ops;
  std::map<std::pair<size_t, unsigned>, SourceFence> tagged_fences;
  for (const SourceFence& fence : mapped_function.source.fences) {
    if (!fence.has_mmra) continue;
    SourceFence& common =
        tagged_fences.try_emplace({toIndex(fence.ordering), fence.scope}, fence).first->second;
    common.orders_lds &= fence.orders_lds;
    common.orders_global &= fence.orders_global;
  }
  for (const auto& [index, mapped_op] : llvm::enumerate(mapped_function.mapping.ops)) {
    const SnapshotOp& op = *mapped_op.op;
    std::optional<SourceFence> decoded = decodeSnapshotFence(op);
    if (!decoded) continue;
    ops.push_back(index);
    SourceFence& fence = *decoded;
    if (const auto common = tagged_fences.find({toIndex(fence.ordering), fence.scope});
        op.has_mmra && common != tagged_fences.end())
      fence = common->second;
    // The tags of a fence that was inlined are not known.
    if (op.has_mmra && mapped_function.source.calls_definitions)
      fence.orders_lds = fence.orders_global = false;
    fence.line = 0;
    fence_origins[&op] = fence;
  }
  // Export clustering can reorder fences.
  const bool is_order_preserved =
      llvm::none_of(mapped_function.mapping.ops,
                    [](const MappedOp& mapped_op) { return isExport(mapped_op.op->kind); });
  const auto fences = llvm::to_vector(llvm::make_pointer_range(mapped_function.source.fences));
  pairByPosition<SourceFence>(
      mapped_function, ops, fences, [&](size_t index, const SourceFence* origin) {
        const SnapshotOp* op = mapped_function.mapping.ops[index].op;
        SourceFence& fence = fence_origins[op];
        if (fence.ordering != origin->ordering || fence.scope != origin->scope) return;
        if (op->has_mmra && origin->has_mmra && is_order_preserved) fence = *origin;
        fence.line = origin->line;
      });
  return fence_origins;
}

std::vector<bool> findTransfers(const MappedFunction& mapped_function, bool async) {
  std::vector<bool> is_transfer(mapped_function.code.instructions.size());
  const std::vector<SourceOrigins> dma_origins = findDmaOrigins(mapped_function);
  for (const auto [mapped_op, origins] : llvm::zip(mapped_function.mapping.ops, dma_origins)) {
    const Kind kind = mapped_op.op->kind;
    if (kind == Kind::LdsDma) {
      is_transfer[mapped_op.instruction] =
          (!async || !origins.candidates.empty()) &&
          llvm::all_of(origins.candidates,
                       [&](const SourceAccess* dma) { return dma->async == async; });
    } else if (async &&
               (kind == Kind::AsyncLoad || kind == Kind::AsyncStore || kind == Kind::Tensor)) {
      is_transfer[mapped_op.instruction] = mapped_op.op->class_name != "async-arrive";
    }
  }
  return is_transfer;
}

}  // namespace waitfuzz
