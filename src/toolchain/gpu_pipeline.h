// Lowers a user's MLIR file to LLVM IR with the GPU-to-ROCDL pipeline.
#pragma once

#include <string>
#include <vector>

#include "llvm/Support/Error.h"

#include "oracles/target.h"
#include "src/lift/mlir_ops.h"

namespace waitfuzz {

struct LoweredMlir {
  // The waits and barriers before lowering, with their lines in the file.
  std::vector<SourceOp> ops;
  // LLVM IR, one for each GPU module.
  std::vector<std::string> modules;
};

// Runs the passes with the selected mlir-opt if there is one, and otherwise with the linked MLIR.
llvm::Expected<LoweredMlir> lowerMlir(llvm::StringRef text, const Target& target,
                                      bool canonicalize);

}  // namespace waitfuzz
