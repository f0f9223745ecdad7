// A toolchain that runs external executables.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "src/toolchain/compiler.h"
#include "src/toolchain/toolchain.h"

namespace waitfuzz {

// The linked libraries are used for each tool that is not set.
struct ExternalTools {
  std::optional<Compiler> compiler;
  std::string mlir_opt;
  std::string llvm_mc;
};

std::unique_ptr<Toolchain> makeExternalToolchain(ExternalTools tools);

Command makeInsertWaitsArguments(const Compiler& compiler, CompileOptions options);
Command makeLlvmMcCommand(const std::string& llvm_mc, const Target& target, const char* mode);

}  // namespace waitfuzz
