// Validates the machine code of one function against the hardware rules and its source.
#pragma once

#include "src/lift/assembly.h"
#include "src/lift/assembly_layout.h"
#include "src/lift/snapshot.h"
#include "src/obligations/source.h"
#include "src/toolchain/compilation.h"
#include "src/validate/function_result.h"

namespace waitfuzz {

// What the functions of one compilation share.
struct ValidationContext {
  ValidationContext(const Compilation& compilation, const ValidationOptions& options);

  const Compilation& compilation;
  const ValidationOptions& options;
  // std::nullopt if the linked LLVM cannot read the program.
  std::optional<Source> source;
};

// `layout` uses the same lines as the function's instructions. `snapshot` may be null.
FunctionResult validateFunction(const ValidationContext& context, NamedFunction function,
                                const AssemblyLayout& layout, const Snapshot* snapshot);

}  // namespace waitfuzz
