// Generates MLIR kernels with workgroup, split and cluster barriers, and memory accesses between
// them.
#pragma once

#include "src/generate/input.h"
#include "src/generate/kernel_writer.h"

namespace waitfuzz {

// Control flow is uniform, each block starts with a marker, and each signal has a matching wait on
// every path.
Program generateBarriers(const Input& input);

}  // namespace waitfuzz
