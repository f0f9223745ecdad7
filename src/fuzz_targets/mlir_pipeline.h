// Runs lowered MLIR kernels through the backend, and validates the output. The `wait_ops` and
// `barriers` targets share it.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "src/fuzz_targets/harness.h"
#include "src/generate/input.h"

namespace waitfuzz {

struct LoweredKernel {
  MlirModule module;
  // Checks the target's own properties on the kernel's machine code, and returns their findings.
  std::function<std::vector<Finding>(const FunctionResult&)> check_machine_code;
};

// Checks `program` up to and including its lowering. The result may refer to both arguments.
using KernelLowering = std::optional<LoweredKernel> (*)(const Program& program, Harness& harness);

void checkKernel(const Program& program, KernelLowering lower_kernel, Harness& harness);

// Compiles the kernels that have the same options as the first in one module.
void checkKernels(std::span<const Input> inputs, Program (*generate_program)(const Input&),
                  KernelLowering lower_kernel, Harness& harness);

// The output of a finding in `lowered`.
CompilerOutput makeLoweredOutput(const MlirModule& lowered, const CompileOptions& options);

}  // namespace waitfuzz
