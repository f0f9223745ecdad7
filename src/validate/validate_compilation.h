// Validates the output of the whole backend.
#pragma once

#include <vector>

#include "llvm/Support/Error.h"

#include "src/toolchain/compilation.h"
#include "src/validate/function_result.h"

namespace waitfuzz {

// Returns a result for each function of the output, and an unchecked one for each function that is
// missing from it. Fails if the assembler rejects the output. Frees `compilation.source` as soon as
// it is summarized, which lowers the peak memory.
llvm::Expected<std::vector<FunctionResult>> validateCompilation(Compilation& compilation,
                                                                const ValidationOptions& options);

}  // namespace waitfuzz
