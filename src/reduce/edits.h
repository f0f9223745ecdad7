// Structure-aware edits that reduce a program's text.
#pragma once

#include <optional>
#include <string>

#include "llvm/ADT/StringRef.h"

namespace waitfuzz {

// Each edit function returns `text` after the edit with index `edit_index`, or `std::nullopt` if
// that index is out of range. The result may be no smaller than `text`, or invalid, in which case
// the compiler rejects it.

// Removes functions, instructions, arguments, attributes and metadata, and folds branches.
std::optional<std::string> applyIrEdit(llvm::StringRef text, size_t edit_index);
// Removes instructions, labels and attributes.
std::optional<std::string> applyMirEdit(llvm::StringRef text, size_t edit_index);

// Returns the number of instructions or operations in `text`, which is LLVM IR, MIR or MLIR.
size_t countOperations(llvm::StringRef text);

// Calls `callback(first, count)` for the halves, quarters and so on of `size` elements, then for
// each single element. Later elements are visited first, since they contain the uses of earlier
// ones.
template <typename Callback>
void forEachChunk(size_t size, Callback callback) {
  size_t chunk_size = size;
  do {
    chunk_size = chunk_size < 8 ? 1 : chunk_size / 2;
    for (size_t end = size; end >= chunk_size; end -= chunk_size)
      callback(end - chunk_size, chunk_size);
  } while (chunk_size > 1);
}

}  // namespace waitfuzz
