// Passes arbitrary bytes to this project's readers. Each must return a result or an error.
#pragma once

#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"

namespace waitfuzz {

// The first byte of `input` selects the reader, and the second the GPU. `directory` receives
// temporary files. Returns false if the reader produces neither a result nor an error, or if its
// report is not valid JSON.
bool checkReaderContract(llvm::StringRef input, const std::string& directory);

// Returns at least one valid input for each reader.
std::vector<std::string> makeReaderSamples();

// Returns an offload bundle that contains `object` as its only code object, for gfx942.
std::string makeBundle(const std::string& object);
// Returns `contents` as a compressed bundle. Its header gives `declared_size` as the uncompressed
// size, or the actual size if that is 0.
std::string makeCompressedBundle(const std::string& contents, size_t declared_size = 0);

}  // namespace waitfuzz
