// A machine function as any release prints it with -print-before=si-memory-legalizer. It still
// contains every fence, and each access names its IR value. Only the fields that obligations need
// are parsed, because the operand lists differ between releases.
#pragma once

#include <cstdint>
#include <vector>

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/AtomicOrdering.h"

#include "oracles/event.h"
#include "oracles/function.h"
#include "src/lift/mir_dump.h"

namespace waitfuzz {

struct MemoryOperand {
  bool loads = false;
  bool stores = false;
  bool is_volatile = false;
  bool invariant = false;
  bool has_alias_scope = false;
  llvm::AtomicOrdering ordering = llvm::AtomicOrdering::NotAtomic;
  llvm::StringRef scope;
  unsigned space = 0;
  uint64_t size = 0;  // In bytes. 0 if unknown.
  uint64_t alignment = 0;
  llvm::StringRef value;  // As printed: %ir.p, @tile, %stack.0.
  int64_t offset = 0;
};

struct SnapshotOp {
  enum class Role : uint8_t {
    Anchor,  // An access, barrier, message or call. Later passes preserve their order.
    InlineAsm,
    Fence,
    Wait,
    Mark,
    WaitForMarks,
  };

  Role role;
  Kind kind = Kind::Other;
  llvm::StringRef opcode;
  llvm::StringRef class_name;
  llvm::SmallVector<int64_t, 2> immediates;  // Empty for accesses other than loads into LDS.
  std::optional<Wait> named_wait;            // Printed instead of an immediate.
  llvm::SmallVector<MemoryOperand, 1> memory;
  bool has_mmra = false;  // Has memory-model relaxation annotations.
};

struct SnapshotBlock {
  llvm::StringRef name;  // The name of its IR block. Empty if that is unnamed.
  std::vector<uint32_t> successors;
  std::vector<SnapshotOp> ops;
  bool has_only_branches = true;
};

// Contains references into the text that it was parsed from.
struct Snapshot {
  std::vector<SnapshotBlock> blocks;  // In layout order.
  // The register tuples that are indexed by m0.
  std::vector<RegisterRange> indexed_tuples;
};

// Whether the passes after the snapshot keep such an instruction, in its order, and add none.
bool isAnchor(Kind kind, uint32_t flags);

Snapshot liftSnapshot(const MirDump& dump);

// Returns the last snapshot of each function in `text`, by function name.
llvm::StringMap<Snapshot> parseSnapshots(llvm::StringRef text);

}  // namespace waitfuzz
