// Readers for the container formats in which compilers and runtimes pack device code. Each
// validates the sizes and offsets in its input.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace waitfuzz {

inline constexpr llvm::StringLiteral kElfMagic = "\177ELF";
inline constexpr llvm::StringLiteral kBundleMagic = "__CLANG_OFFLOAD_BUNDLE__";
inline constexpr llvm::StringLiteral kCompressedBundleMagic = "CCOB";
inline constexpr llvm::StringLiteral kOffloadBinaryMagic = "\x10\xff\x10\xad";

// The maximum decompressed size of one bundle.
inline constexpr uint64_t kMaxBundleBytes = uint64_t{8} << 30;

struct OffloadPackage {
  struct Image {
    std::string id;  // The triple, followed by the GPU name.
    llvm::StringRef bytes;
  };

  std::vector<Image> images;
  uint64_t size = 0;  // The number of input bytes that the package occupies.
};

// Each reads one package from the start of `bytes`, which may have trailing data.
llvm::Expected<OffloadPackage> readBundle(llvm::StringRef bytes);
llvm::Expected<OffloadPackage> readOffloadBinary(llvm::StringRef bytes);

struct DecompressedBundle {
  std::unique_ptr<llvm::MemoryBuffer> buffer;
  uint64_t compressed_size = 0;
};
llvm::Expected<DecompressedBundle> decompressBundle(llvm::StringRef bytes);

// Returns the code objects and packages embedded at any offset in `data`, such as constant arrays.
std::vector<llvm::StringRef> findEmbeddedCode(llvm::StringRef data);

}  // namespace waitfuzz
