// Reads a relocatable or linked AMDGPU ELF file as Code.
#pragma once

#include <string>

#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/Error.h"

#include "src/lift/code.h"

namespace waitfuzz {

// Returns an id such as "gfx90a:xnack+", or an empty string if the linked LLVM does not know the
// GPU in the ELF header.
std::string getTargetId(const llvm::object::ELF64LEObjectFile& object);

// The returned Code points into the bytes of `object`.
llvm::Expected<Code> readObject(const llvm::object::ELF64LEObjectFile& object, const Target& target,
                                const std::string& features);

}  // namespace waitfuzz
