// Describes one run of the whole backend, and performs it with the linked LLVM.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include "src/program/program.h"
#include "src/support/process.h"

namespace llvm {
class Instruction;
class LLVMContext;
class Module;
}  // namespace llvm

namespace waitfuzz {

struct BackendJob {
  // LLVM IR as text or bitcode, or MIR.
  llvm::StringRef program;
  bool is_mir = false;
  CompileOptions options;
  // The pass before which a snapshot is taken. Empty for no snapshot.
  std::string snapshot_before;
  // An external compiler that exceeds this timeout is reported as hanging.
  unsigned timeout_seconds = kDefaultTimeoutSeconds;
};

struct BackendOutput {
  std::string assembly;
  std::string snapshots;
};

// Parses `job.program` with the data layout of the job's target. For MIR, parses only the embedded
// IR. If the program is textual IR, `lines` receives the line of each instruction.
using InstructionLineMap = llvm::DenseMap<const llvm::Instruction*, uint32_t>;
llvm::Expected<std::unique_ptr<llvm::Module>> parseProgram(const BackendJob& job,
                                                           llvm::LLVMContext& context,
                                                           InstructionLineMap* lines = nullptr);

// Runs the linked backend in this process. `module` is the parsed `job.program`, or null. The
// backend modifies it, so it cannot be reused.
llvm::Expected<BackendOutput> runBackend(const BackendJob& job, llvm::Module* module = nullptr);

// Names unnamed arguments, blocks and pointers, so that a snapshot refers to them by name.
void nameValues(llvm::Module& module);

// Prints `module` in syntax that LLVM `release` can parse, as far as the constructs of the program
// allow.
std::string printForRelease(llvm::Module& module, int release);

}  // namespace waitfuzz
