// Fence semantics that the source program and the snapshot share.
#pragma once

#include <optional>

#include "llvm/ADT/StringRef.h"

#include "oracles/memory/memory_model.h"
#include "src/lift/snapshot.h"
#include "src/obligations/source.h"

namespace waitfuzz {

struct SyncScope {
  Scope scope;
  bool across_spaces;  // False for the "one-as" scopes.
};

std::optional<SyncScope> parseScope(llvm::StringRef name);
// Returns std::nullopt if `program` has no sync scope with that id, or if its name is unknown.
std::optional<SyncScope> findScope(const Source& program, unsigned scope_id);

// Returns the ordering and the scope of `op`, or std::nullopt if it is not a fence with both
// operands.
std::optional<SourceFence> decodeSnapshotFence(const SnapshotOp& op);

void countFence(const SourceFence& fence, llvm::StringRef scope, FenceCounts& fence_counts);
// Leaves `fence_counts` unchanged if `access` has no acquire or release ordering.
void countAtomic(const MemoryOperand& access, FenceCounts& fence_counts);

}  // namespace waitfuzz
