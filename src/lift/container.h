// Finds the AMDGPU code objects in a binary file: the file itself, or those in an offload bundle
// (compressed or not), an offload binary, a host library or object, or an archive of any of these.
#pragma once

#include <memory>
#include <string>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace waitfuzz {

bool isContainer(llvm::StringRef bytes);

// Owns decompressed or copied bytes. Null for an object that points into the input file's buffer.
using Storage = std::shared_ptr<const llvm::MemoryBuffer>;

struct Member {
  // The member's path within the file. Empty for the file itself.
  std::string path;
  // The GPU that the container declares for this member. Empty if it declares none.
  std::string gpu;
};

// Exactly one of these callbacks is invoked for each piece of device code in a file.
struct ContainerVisitor {
  // The object's bytes remain valid while the storage is retained. A returned error is passed to
  // `on_error`.
  llvm::function_ref<llvm::Error(const llvm::object::ELF64LEObjectFile&, const Member&,
                                 const Storage&)>
      on_object;
  // Invoked for a member that may be device code but is not machine code in a known format.
  llvm::function_ref<void(const Member&, std::string reason)> on_unchecked;
  llvm::function_ref<void(const Member&, llvm::Error)> on_error;
};

// The members of a thin archive are resolved relative to `path`. `bytes` may also be LLVM bitcode,
// which is never passed to `on_object`.
void visitContainer(llvm::StringRef bytes, const std::string& path,
                    const ContainerVisitor& visitor);

}  // namespace waitfuzz
