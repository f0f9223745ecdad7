// Maps each snapshot operation to the source operations that it may have been compiled from.
//
// An access is identified by the name of its pointer. If the name is lost, as for a kernel argument
// or an LDS variable, an operation that cannot be reordered is identified by its position in its
// block. Any other operation has as candidates all source accesses of its kind that were not
// matched by name. A conclusion is valid only if it holds for every candidate.
#pragma once

#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

#include "src/obligations/derive_obligations.h"

namespace waitfuzz {

struct SourceOrigins {
  const MemoryOperand* operand = nullptr;
  llvm::SmallVector<const SourceAccess*, 2> candidates;
  // The address that `operand->offset` is relative to. Null if the pointer name is unknown.
  const Address* address = nullptr;
};

// Each returns one element for each mapped operation. An element is empty if the operation is not a
// source access.
std::vector<SourceOrigins> findAccessOrigins(const MappedFunction& mapped_function);
std::vector<SourceOrigins> findDmaOrigins(const MappedFunction& mapped_function);

// Maps each snapshot fence to the properties that all of its candidate source fences share.
llvm::DenseMap<const SnapshotOp*, SourceFence> findFenceOrigins(
    const MappedFunction& mapped_function);

// Returns one flag for each instruction. With `async`, it is set for a transfer that marks provably
// cover (MARK-OPS); otherwise for one that the compiler provably must wait for (DMA-SYNC).
std::vector<bool> findTransfers(const MappedFunction& mapped_function, bool async);

}  // namespace waitfuzz
