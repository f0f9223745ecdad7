// The system under test. Properties use it only through this interface, so the same check runs on
// the linked libraries, on the stock tools, and in tests on a compiler with an injected bug.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "llvm/Support/Error.h"

#include "src/program/program.h"
#include "src/support/format.h"
#include "src/support/tagged_error.h"
#include "src/toolchain/backend.h"
#include "src/toolchain/llvm_release.h"
#include "src/toolchain/machine_kernel.h"
#include "src/toolchain/mlir_module.h"

namespace waitfuzz {

// The program uses a feature that its GPU lacks, so no compiler behavior on it is a bug.
using InvalidProgram = TaggedError<struct InvalidTag>;
// The program uses a feature that this compiler lacks.
using UnsupportedProgram = TaggedError<struct UnsupportedTag>;
// The program's text does not parse.
using UnreadableProgram = TaggedError<struct UnreadableTag>;

inline llvm::Error makeUnreadableError(llvm::Error parse_error) {
  return llvm::make_error<UnreadableProgram>(llvm::toString(std::move(parse_error)));
}

inline llvm::Error makeMissingIntrinsicError(int release, llvm::StringRef name) {
  return llvm::make_error<UnsupportedProgram>(
      std::format("LLVM {} has no intrinsic {}", release, name));
}

class Toolchain {
 public:
  Toolchain() = default;
  Toolchain(const Toolchain&) = delete;
  Toolchain& operator=(const Toolchain&) = delete;
  virtual ~Toolchain() = default;

  // Whether its backend is the one in this process.
  virtual bool isLinked() const { return true; }
  virtual int getRelease() const { return kLinkedRelease; }
  // The argument of a ScopedTimeout around a compilation. An external compiler is killed by
  // runTool(), so this is 0 for one.
  unsigned getInProcessTimeout(unsigned seconds = kDefaultTimeoutSeconds) const {
    return isLinked() ? seconds : 0;
  }
  virtual bool isTargetSupported(const Target&) { return true; }
  // Whether the release supports `construct`. The callback returns sample IR that uses it.
  virtual bool isConstructSupported(const Target&, const std::string& construct,
                                    const std::function<std::string()>&) {
    return hasAsyncMarks(kLinkedRelease) || !construct.starts_with("mark");
  }
  // Returns `mir` without the opcodes that insertWaits() has rejected so far.
  virtual std::string removeUnsupportedOpcodes(const std::string& mir, const CompileOptions&) {
    return mir;
  }

  // Equivalent to llc. `module` is the parsed `job.program`, or null.
  virtual llvm::Expected<BackendOutput> runBackend(const BackendJob& job, llvm::Module* module) {
    return waitfuzz::runBackend(job, module);
  }
  // Equivalent to mlir-opt.
  virtual llvm::Expected<MlirModule> runMlirStep(MlirModule module, MlirStep step,
                                                 const Target& target) = 0;
  // Equivalent to llc -run-pass=si-insert-waitcnts. May modify `kernel` and return it.
  virtual llvm::Expected<std::shared_ptr<MachineKernel>> insertWaits(
      std::shared_ptr<MachineKernel> kernel) = 0;
  // Equivalent to llvm-mc. Each instruction of `text` must be one word long.
  virtual llvm::Expected<std::vector<uint32_t>> assembleText(const std::string& text,
                                                             const Target& target) = 0;
  // Equivalent to llvm-mc -disassemble. Requires canDisassemble().
  virtual llvm::Expected<std::vector<std::string>> disassembleWords(std::span<const uint32_t> words,
                                                                    const Target& target) = 0;
};

// The libraries linked into this process. A crash in them terminates the process.
Toolchain& getLinkedToolchain();

}  // namespace waitfuzz
