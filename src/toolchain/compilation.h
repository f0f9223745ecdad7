// One run of the whole backend, with everything that is needed to validate it.
#pragma once

#include <memory>
#include <string>

#include "llvm/Support/Error.h"

#include "src/toolchain/backend.h"
#include "src/toolchain/toolchain.h"

namespace waitfuzz {

inline constexpr const char* kLegalizerPass = "si-memory-legalizer";
inline constexpr const char* kWaitPass = "si-insert-waitcnts";

// The LLVM IR of a program, as it was before the backend ran.
struct SourceModule {
  SourceModule();
  ~SourceModule();

  std::unique_ptr<llvm::LLVMContext> context;
  // Null if the linked LLVM cannot read the program. For MIR, only the IR that it embeds.
  std::unique_ptr<llvm::Module> module;
  InstructionLineMap lines;
};

struct Compilation {
  // With `snapshot_before` set, and without the program's text.
  BackendJob job;
  BackendOutput output;
  std::unique_ptr<SourceModule> source;
  int release = 0;
};

// Each fails with InvalidProgram if the program uses what its GPU lacks. The linked LLVM runs in
// this process.
llvm::Expected<Compilation> compileProgram(BackendJob job, Toolchain& toolchain);
llvm::Expected<Compilation> compileLoweredMlir(const MlirModule& lowered,
                                               const CompileOptions& options, Toolchain& toolchain);

}  // namespace waitfuzz
