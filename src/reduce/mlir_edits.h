// Reduction edits for an MLIR kernel in the LLVM dialect.
#pragma once

#include <cstddef>

namespace mlir {
class Operation;
}

namespace waitfuzz {

// Applies the edit at `edit_index`: removes an operation or the unused arguments, or folds a
// branch. Returns false if `edit_index` is out of range. With `keep_protocol`, split-barrier
// operations are preserved.
bool editMlir(mlir::Operation* module, size_t edit_index, bool keep_protocol);

}  // namespace waitfuzz
