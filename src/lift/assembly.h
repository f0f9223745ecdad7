// Lifts compiler-generated assembly to the oracles' model.
#pragma once

#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include "oracles/function.h"

namespace waitfuzz {

struct NamedFunction {
  std::string name;
  Function function;  // Not yet annotated. Instruction::line is set.
};

// Returns every kernel and function in `text`, including empty ones, or the routines of a code
// fragment. On failure, the error contains the assembler's diagnostics.
llvm::Expected<std::vector<NamedFunction>> liftAssembly(llvm::StringRef text, const Target& target,
                                                        const std::string& features);

}  // namespace waitfuzz
