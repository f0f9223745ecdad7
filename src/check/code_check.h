// Runs the oracles on one code object or assembly file, and converts their hazards to findings.
#pragma once

#include <string>

#include "llvm/ADT/STLFunctionalExtras.h"

#include "src/lift/assembler.h"
#include "src/lift/code.h"
#include "src/report/report.h"

namespace waitfuzz {

struct CodeInput {
  const Code& code;
  Assembly* assembly;  // Null for a binary.
  std::string file;
  std::string member;
};

// Uses llvm::parallel's threads, unless called from one of them. `on_function` receives each
// function's instruction count.
Report checkCode(const CodeInput& input, bool strict, llvm::function_ref<void(size_t)> on_function);

}  // namespace waitfuzz
