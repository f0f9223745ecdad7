// Detects the capabilities of a compiler by running it. A campaign's fuzzers restart often, so the
// results are cached in the directory that WAITFUZZ_PROBES names.
#pragma once

#include <string>

#include "llvm/ADT/STLFunctionalExtras.h"

#include "src/toolchain/compiler.h"

namespace waitfuzz {

inline constexpr const char* kProbesVariable = "WAITFUZZ_PROBES";

// Calls `run_probe` only if no result is cached for `compiler` and `probe_name`.
bool runCachedProbe(const Compiler& compiler, const std::string& probe_name,
                    llvm::function_ref<bool()> run_probe);

// Whether `program` sets a target feature or a function attribute that `compiler` ignores.
bool ignoresOptions(const Compiler& compiler, const Program& program);

// Whether `compiler` compiles `ir` without emitting a call to an unknown intrinsic.
bool canCompileWithoutCalls(const Compiler& compiler, const CompileOptions& options,
                            const std::string& ir);

}  // namespace waitfuzz
