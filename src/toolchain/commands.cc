#include "src/toolchain/commands.h"

#include "src/toolchain/external_toolchain.h"
#include "src/toolchain/tools.h"

namespace waitfuzz {
namespace {

Compiler getCompiler() {
  return getSelectedTools().compiler.value_or(Compiler::getStockCompiler());
}
std::string getMlirOptPath() {
  return getSelectedTools().mlir_opt.empty() ? getStockToolPath("mlir-opt")
                                             : getSelectedTools().mlir_opt;
}

}  // namespace

std::string makeLowerCommand(const CompileOptions& options, const std::string& file) {
  Command command = {getMlirOptPath(), file};
  if (options.canonicalize)
    command.push_back(getMlirOptFlag(MlirStep::Canonicalize, *options.target));
  command.push_back(getMlirOptFlag(MlirStep::Lower, *options.target));
  return toShell(command);
}

std::string makeCompileCommand(const CompileOptions& options, const std::string& file) {
  return makeLowerCommand(options, file) + " | " +
         toShell({getStockToolPath("mlir-translate"), "--mlir-to-llvmir"}) + " | " +
         toShell(getCompiler().makeCommand(options, /*is_mir=*/false));
}

std::string makeBackendCommand(const CompileOptions& options, const std::string& file) {
  return toShell(getCompiler().makeCommand(options, /*is_mir=*/false)) + " < " + toShell({file});
}

std::string makeInsertWaitsCommand(const CompileOptions& options, const std::string& file) {
  return toShell(makeInsertWaitsArguments(getCompiler(), options)) + " < " + toShell({file});
}

std::string makeCanonicalizeCommand(const std::string& file) {
  return toShell({getMlirOptPath(), file, "--canonicalize"});
}

std::string makeReprintCommand(const std::string& file) {
  return toShell({getMlirOptPath(), file}) + " | " + toShell({getMlirOptPath()});
}

std::string makeAssembleCommand(const Target& target, const std::string& instruction) {
  return toShell({"echo", instruction}) + " | " +
         toShell(makeLlvmMcCommand(getStockToolPath("llvm-mc"), target, "-show-encoding"));
}

}  // namespace waitfuzz
