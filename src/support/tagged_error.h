// A string error whose Tag type lets callers distinguish its kind.
#pragma once

#include <string>

#include "llvm/Support/Error.h"

namespace waitfuzz {

template <typename Tag>
class TaggedError : public llvm::ErrorInfo<TaggedError<Tag>, llvm::StringError> {
 public:
  // NOLINTNEXTLINE(readability-identifier-naming): llvm::ErrorInfo requires this name.
  static inline char ID = 0;

  explicit TaggedError(const std::string& message)
      : llvm::ErrorInfo<TaggedError, llvm::StringError>(message, llvm::inconvertibleErrorCode()) {}
};

}  // namespace waitfuzz
