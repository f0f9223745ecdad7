// Builds the shell commands that are equivalent to getStockToolchain(), for `file` in the current
// directory.
#pragma once

#include <string>

#include "src/program/program.h"

namespace waitfuzz {

std::string makeLowerCommand(const CompileOptions& options, const std::string& file);
// `file` is MLIR.
std::string makeCompileCommand(const CompileOptions& options, const std::string& file);
// `file` is LLVM IR.
std::string makeBackendCommand(const CompileOptions& options, const std::string& file);
std::string makeInsertWaitsCommand(const CompileOptions& options, const std::string& file);
std::string makeCanonicalizeCommand(const std::string& file);
std::string makeReprintCommand(const std::string& file);
std::string makeAssembleCommand(const Target& target, const std::string& instruction);

}  // namespace waitfuzz
