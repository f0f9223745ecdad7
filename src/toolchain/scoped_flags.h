// Backend flags for the linked LLVM. Its options are global, so they are reset afterwards.
#pragma once

#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"

namespace waitfuzz {

class ScopedFlags {
 public:
  ScopedFlags() = default;
  ScopedFlags(const ScopedFlags&) = delete;
  ScopedFlags& operator=(const ScopedFlags&) = delete;
  ~ScopedFlags();

  llvm::Error applyFlags(llvm::ArrayRef<std::string> flags);

 private:
  std::vector<llvm::cl::Option*> options_;
};

}  // namespace waitfuzz
