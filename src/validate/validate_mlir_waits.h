// Validates the lowering and the canonicalization of the waits in an MLIR program (MLIR-MEAN).
//
// Each step is compared with the result of the step before it, so one bug gives one finding.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "llvm/ADT/STLFunctionalExtras.h"

#include "src/lift/mlir_ops.h"
#include "src/report/finding.h"

namespace waitfuzz {

// Adjacent waits, and the operation that follows them. It points into the program's operations.
struct WaitSequence {
  std::span<const SourceOp> waits;
  const SourceOp* next_op;
  // What the waits require, as far as their lowering preserves it.
  Wait lowered_wait;
  // The same, as far as canonicalization preserves it too.
  Wait canonical_wait;
};

struct MlirWaitResult {
  std::vector<WaitSequence> sequences;
  // The notes of each have the lines of the program.
  std::vector<Finding> lowering_findings;
  std::vector<Finding> canonicalization_findings;
};

// Returns the operations that an amdgpu.memory_counter_wait is lowered to, or std::nullopt if the
// lowering rejects it.
using RequestLowering = llvm::function_ref<std::optional<std::vector<SourceOp>>(const SourceOp&)>;

// `canonical_ops` are `ops` after --canonicalize, and may be lowered already.
MlirWaitResult validateMlirWaits(const Family& family, std::span<const SourceOp> ops,
                                 std::span<const SourceOp> canonical_ops,
                                 RequestLowering lower_request);

}  // namespace waitfuzz
