// Finds the entry points of the routines in final code, so that no code is omitted.
#pragma once

#include <vector>

#include "llvm/ADT/STLFunctionalExtras.h"

#include "src/lift/code.h"
#include "src/lift/function_discovery.h"

namespace waitfuzz {

// The entry point of a kernel or function. Each can be lifted independently, on any thread.
struct EntryPoint {
  const Section* section;
  uint32_t offset;
};
std::vector<EntryPoint> findEntryPoints(const Code& code);

// Lifts the code of `section` outside `covered`, the ranges reachable from its entry points: a
// fragment, routines with a non-function label or no label, and the functions of a stripped object.
// Skips padding, data, and unlabeled code within a function's declared size, which is unreachable.
void liftRemainingCode(const Code& code, const Section& section, llvm::ArrayRef<ByteRange> covered,
                       llvm::function_ref<void(LiftedFunction)> on_function);

}  // namespace waitfuzz
