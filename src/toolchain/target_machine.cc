#include "src/toolchain/target_machine.h"

#include <map>
#include <memory>
#include <utility>

#include "llvm/InitializePasses.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

#include "src/lift/mc.h"

// LLVM's inline allocators poison their slabs when instrumented, and the uninstrumented libraries
// then use those slabs without unpoisoning them.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const char* __asan_default_options() { return "allow_user_poisoning=0"; }

namespace waitfuzz {

llvm::TargetMachine& getTargetMachine(const CompileOptions& compile_options) {
  using Machines = std::map<std::tuple<const Target*, std::string, std::string>,
                            std::unique_ptr<llvm::TargetMachine>>;
  static Machines& machines = *[] {
    getMcTables();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUAsmPrinter();
    llvm::initializeCodeGen(*llvm::PassRegistry::getPassRegistry());
    return new Machines;  // Outlives the kernels that are cached in other statics.
  }();
  std::unique_ptr<llvm::TargetMachine>& machine =
      machines[{compile_options.target, compile_options.features, compile_options.triple}];
  if (!machine) {
    llvm::TargetOptions options;
    // Verbose comments mark the block boundaries.
    options.MCOptions.AsmVerbose = true;
    machine.reset(getMcTables().target->createTargetMachine(
        llvm::Triple(llvm::Triple::normalize(compile_options.triple)), compile_options.target->name,
        compile_options.features, options, std::nullopt));
  }
  return *machine;
}

}  // namespace waitfuzz
