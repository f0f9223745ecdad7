// Maps the operations of a snapshot to the final code.
//
// The passes after the snapshot preserve the order of the blocks, and of the anchors within each
// block. They add waits, cache operations, and blocks for long branches. So an operation between
// two anchors maps to the window of instructions between the same two anchors.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"

#include "oracles/function.h"
#include "src/lift/assembly_layout.h"
#include "src/lift/snapshot.h"

namespace waitfuzz {

struct Window {
  std::vector<uint32_t> instructions;
  ProgramPoint end;
};

struct MappedOp {
  const SnapshotOp* op;
  uint32_t block;  // Index into Snapshot::blocks.
  // The index of the window that contains the operation. An anchor is between this window and the
  // next.
  uint32_t window;
  uint32_t instruction = 0;  // Valid only for an anchor.
};

struct SnapshotMapping {
  std::vector<MappedOp> ops;
  std::vector<Window> windows;
};

// Returns std::nullopt if `function` does not have the blocks and anchors of `snapshot`.
std::optional<SnapshotMapping> mapSnapshot(const Snapshot& snapshot, const Function& function,
                                           const AssemblyLayout& layout);

// Gives each mapped access of `function` the address space that it has in the snapshot. Call it
// before the function is annotated.
void applyAddressSpaces(const SnapshotMapping& mapping, bool is_tg_split, Function& function);

}  // namespace waitfuzz
