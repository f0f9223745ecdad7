// Generates MLIR kernels that mix memory operations with explicit waits.
#pragma once

#include "src/generate/input.h"
#include "src/generate/kernel_writer.h"

namespace waitfuzz {

// A run of adjacent waits ends at a marker, or at a memory operation that cannot be deleted.
Program generateWaitOps(const Input& input);

}  // namespace waitfuzz
