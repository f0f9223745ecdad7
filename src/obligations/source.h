// A summary of an LLVM IR program, from which obligations are derived.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/AtomicOrdering.h"

#include "oracles/barriers/model_checker.h"
#include "oracles/function.h"

namespace llvm {
class Instruction;
class Module;
}  // namespace llvm

namespace waitfuzz {

// The operations that FenceCounts counts. A fence is counted for each address space that it orders.
enum class FenceKind : uint8_t {
  ReleaseLds,
  ReleaseGlobal,
  AcquireLds,
  AcquireGlobal,
  // The same four, for atomic accesses that have an ordering.
  AtomicReleaseLds,
  AtomicReleaseGlobal,
  AtomicAcquireLds,
  AtomicAcquireGlobal,
  Fence,
  Wait
};
inline constexpr size_t kFenceKindCount = toIndex(FenceKind::Wait) + 1;

// The minimum and maximum count of each FenceKind over the acyclic paths to a program point.
struct FenceCounts {
  std::array<uint32_t, kFenceKindCount> min_counts{};
  std::array<uint32_t, kFenceKindCount> max_counts{};

  void incrementCount(FenceKind fence_kind) {
    ++min_counts[toIndex(fence_kind)];
    ++max_counts[toIndex(fence_kind)];
  }
  void widenBounds(const FenceCounts& other);
};

// Returns the counts at the entry of each block, or std::nullopt for an unreachable block.
// `transfer` adds the fences of one block.
std::vector<std::optional<FenceCounts>> computeFenceCounts(
    const std::vector<std::vector<uint32_t>>& successors,
    llvm::function_ref<void(uint32_t, FenceCounts&)> transfer);

struct Address {
  // Used only for identity comparison. Null if the object is unknown.
  const void* object = nullptr;
  bool is_identified = false;  // It overlaps no other identified object.
  // Equal for addresses that differ only by a constant.
  uint64_t base_hash = 0;
  int64_t constant_offset = 0;
  // The offsets in `object` for sample lanes of the first wave. Empty if the offset depends on
  // anything but the lane id.
  llvm::SmallVector<int64_t, 3> lane_offsets;
};

// Unlike equal values of Address::base_hash, equal values of `base` denote provably the same
// pointer.
struct ExactAddress {
  uint64_t base;
  uint64_t offset;

  bool operator==(const ExactAddress&) const = default;
};

struct SourceAccess {
  enum class AccessKind : uint8_t { Load, Store, Dma };  // Dma is the LDS write of a transfer.

  AccessKind kind;
  unsigned space;
  Address address;
  uint64_t size;  // In bytes per lane.
  std::string block_name;

  uint32_t line = 0;
  bool async = false;
  // No other thread writes these bytes, so a fence does not order the access.
  bool is_unshared = false;
  llvm::SmallVector<const void*, 1> scopes;
  llvm::SmallVector<const void*, 1> noalias;
  FenceCounts fence_counts;
  uint32_t block_index = 0;
  // std::nullopt for an intrinsic, whose byte range is unknown.
  std::optional<ExactAddress> exact_address;
};

// Whether the scoped alias metadata of `a` and `b` proves that they do not overlap.
bool areScopesDisjoint(const SourceAccess& a, const SourceAccess& b);

struct SourceFence {
  llvm::AtomicOrdering ordering;
  unsigned scope;
  bool has_mmra = false;
  bool orders_lds = true;  // MM-AS
  bool orders_global = true;
  std::string block_name;
  uint32_t line = 0;
};

// An operation that the snapshot must still contain, in an equal or a stronger form.
struct SourceSyncOperation {
  enum class Kind : uint8_t { Fence, Wait, WaitForMarks, Barrier };

  Kind kind;
  // The sync scope id of a fence, or the immediate of a wait.
  uint32_t operand = 0;
  llvm::AtomicOrdering ordering = llvm::AtomicOrdering::NotAtomic;  // Only of a fence.
  std::string mnemonic;                                             // Only of a wait.
  std::string block_name;
  bool is_in_entry_block = false;
  uint32_t line = 0;
};

struct SourceFunction {
  bool callable = false;
  // The compiler must emit the function even if it is unused.
  bool is_exported = false;
  std::string mcpu;
  std::string features;
  bool tg_split_attribute = false;
  bool expands_waits = false;
  unsigned max_workgroup_size = 1024;
  // It calls a function defined in the module, whose fences and accesses the backend may inline.
  bool calls_definitions = false;
  uint32_t line = 0;
  std::vector<SourceAccess> accesses;
  std::vector<SourceFence> fences;
  std::vector<SourceSyncOperation> sync_operations;
  llvm::StringMap<Address> pointers;  // By name.
  std::optional<FenceCounts> exit_counts;
  // The counts of all atomic accesses in the function, regardless of path.
  FenceCounts atomic_totals;
  // The barrier events in layout order, or std::nullopt if an operand is not a constant.
  std::optional<std::vector<WaveOperation>> barriers;
  // One protocol for each wave count that is checked. Empty unless the function is a kernel with
  // split barriers whose branches depend only on the wave index.
  std::vector<Protocol> protocols;
};

// Holds no reference to the module.
struct Source {
  std::vector<std::string> scopes;  // Indexed by sync scope id.
  llvm::StringMap<SourceFunction> functions;
  std::string mcpu;  // The first "target-cpu" attribute in the module.
  std::string triple;
};

// `get_line` returns 0 if an instruction's line is unknown. SourceFunction::barriers and
// SourceFunction::protocols are set only if `describes_barriers`.
Source describeSource(const llvm::Module& module, const Target& target, const std::string& features,
                      llvm::function_ref<uint32_t(const llvm::Instruction&)> get_line,
                      bool describes_barriers);

}  // namespace waitfuzz
