#include "src/obligations/alias_order.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "llvm/ADT/STLExtras.h"

namespace waitfuzz {
namespace {

// A snapshot operation, with the first and the last of its candidate source accesses.
struct OrderedAccess {
  const MappedOp* mapped_op;
  const SourceAccess* first;
  const SourceAccess* last;
};

// Returns an empty list unless the candidates are in one block and provably have the same address.
llvm::SmallVector<const SourceAccess*> findExactOrigins(const SourceOrigins& origins) {
  llvm::SmallVector<const SourceAccess*> exact_origins;
  if (origins.operand == nullptr || origins.operand->invariant || origins.operand->offset != 0)
    return exact_origins;
  for (const SourceAccess* access : origins.candidates) {
    if (origins.address == nullptr ||
        access->address.constant_offset == origins.address->constant_offset)
      exact_origins.push_back(access);
  }
  const auto matches_first = [&](const SourceAccess* access) {
    return access->exact_address && access->exact_address == exact_origins[0]->exact_address &&
           access->size == origins.operand->size &&
           access->block_index == exact_origins[0]->block_index;
  };
  if (!llvm::all_of(exact_origins, matches_first)) exact_origins.clear();
  llvm::sort(exact_origins);
  return exact_origins;
}

std::vector<OrderedAccess> findOrderedAccesses(const MappedFunction& mapped_function,
                                               llvm::ArrayRef<SourceOrigins> all_origins) {
  std::map<llvm::SmallVector<const SourceAccess*>, std::vector<const MappedOp*>> groups;
  for (const auto [mapped_op, origins] : llvm::zip(mapped_function.mapping.ops, all_origins)) {
    if (auto exact_origins = findExactOrigins(origins); !exact_origins.empty())
      groups[std::move(exact_origins)].push_back(&mapped_op);
  }
  std::vector<OrderedAccess> accesses;
  for (const auto& [sources, operations] : groups) {
    // A duplicated access may belong to another loop iteration.
    if (operations.size() > sources.size()) continue;
    const bool is_one_to_one = operations.size() == sources.size() &&
                               operations.front()->block == operations.back()->block;
    for (const auto [index, mapped_op] : llvm::enumerate(operations)) {
      accesses.push_back({mapped_op, is_one_to_one ? sources[index] : sources.front(),
                          is_one_to_one ? sources[index] : sources.back()});
    }
  }
  std::ranges::sort(accesses, {}, &OrderedAccess::mapped_op);
  return accesses;
}

bool hasConflict(const SourceAccess& a, const SourceAccess& b) {
  const auto distance = static_cast<int64_t>(b.exact_address->offset - a.exact_address->offset);
  return (a.kind == SourceAccess::AccessKind::Store || b.kind == SourceAccess::AccessKind::Store) &&
         distance < static_cast<int64_t>(a.size) && -distance < static_cast<int64_t>(b.size) &&
         !areScopesDisjoint(a, b);
}

}  // namespace

void checkAliasOrder(const MappedFunction& mapped_function, llvm::ArrayRef<SourceOrigins> origins,
                     ObligationSet& obligation_set) {
  // For each block and base pointer: the operations visited, keyed by their first source access.
  std::map<std::tuple<uint32_t, uint32_t, uint64_t>,
           std::multimap<const SourceAccess*, const MappedOp*>>
      earlier_by_base;
  for (const auto& [mapped_op, first, last] : findOrderedAccesses(mapped_function, origins)) {
    auto& earlier_ops =
        earlier_by_base[{mapped_op->block, first->block_index, first->exact_address->base}];
    if (!earlier_ops.empty() && hasConflict(*earlier_ops.rbegin()->first, *first)) {
      ++obligation_set.checked_count;
      obligation_set.has_aliasing_pair = true;
    }
    // These operations precede the current one in the code, but follow it in the source.
    for (const auto& [other, other_op] :
         llvm::make_range(earlier_ops.upper_bound(last), earlier_ops.end())) {
      if (!hasConflict(*other, *first)) continue;
      obligation_set.ordering_violations.push_back(
          {{Rule::MmAlias, Dispute::None, "aliasing-order",
            "this access was moved down past a later access to the same bytes", first->line},
           mapped_op->instruction,
           "the two accesses in the order of the source",
           ""});
      break;
    }
    earlier_ops.emplace(first, mapped_op);
  }
}

}  // namespace waitfuzz
