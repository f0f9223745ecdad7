// Validates the lowering of one amdgpu.memory_counter_wait by convert-amdgpu-to-rocdl (MLIR-MEAN).
#pragma once

#include <optional>
#include <span>

#include "llvm/ADT/STLFunctionalExtras.h"

#include "src/lift/mlir_ops.h"
#include "src/report/finding.h"

namespace waitfuzz {

// Gets a signature, and a function that builds its finding. A fuzzer meets a known bug thousands of
// times a second, and builds a finding only for a new signature.
using FindingCallback = llvm::function_ref<void(Signature, llvm::function_ref<Finding()>)>;

// The operations of `lowered` that come from `line`. `lowered` is sorted by line.
std::span<const SourceOp> getOpsFromLine(std::span<const SourceOp> lowered, uint32_t line);

// The combined wait of the ROCDL waits among `ops`. Returns std::nullopt if `family` lacks the
// instruction of one.
std::optional<Wait> computeCombinedWait(const Family& family, std::span<const SourceOp> ops);

// `request` was lowered to `emitted`, which waits for `actual`.
void validateLowering(const Family& family, const SourceOp& request,
                      std::span<const SourceOp> emitted, const Wait& actual,
                      FindingCallback on_finding);

// Adds the names of the operands of `request` to the attributes of `signature`.
void addOperandAttributes(const WaitRequest& request, Signature& signature);

}  // namespace waitfuzz
