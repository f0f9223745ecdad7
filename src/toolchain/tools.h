// The tools that the user has selected instead of the linked LLVM. The selection applies to this
// process and to the fuzzers that it starts.
#pragma once

#include <optional>
#include <string>

#include "llvm/Support/Error.h"

#include "src/toolchain/compiler.h"
#include "src/toolchain/toolchain.h"

namespace waitfuzz {

struct Tools {
  std::optional<Compiler> compiler;
  std::optional<Compiler> baseline;
  // Each finding is also run with these compilers.
  std::vector<Compiler> compared_compilers;
  std::string mlir_opt;  // Empty for the linked MLIR.

  // Each path may be empty.
  static llvm::Expected<Tools> fromPaths(const std::string& compiler, const std::string& baseline,
                                         const std::string& mlir_opt);

  // The release whose known findings apply.
  int getRelease() const;
};

void selectTools(Tools tools);
// Reads the selection from WAITFUZZ_COMPILER, WAITFUZZ_BASELINE_COMPILER and WAITFUZZ_MLIR_OPT,
// which selectTools() sets.
llvm::Error selectToolsFromEnvironment();
const Tools& getSelectedTools();

// Uses the selected tools, and otherwise the linked libraries.
Toolchain& getTestedToolchain();
// Uses the selected tools, and otherwise the stock tools. A finding is confirmed only if this
// toolchain reproduces it.
Toolchain& getStockToolchain();
// Uses the baseline compiler. Null if none is selected.
Toolchain* getBaselineToolchain();

}  // namespace waitfuzz
