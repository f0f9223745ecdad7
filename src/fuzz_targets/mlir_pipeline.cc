#include "src/fuzz_targets/mlir_pipeline.h"

#include <utility>

#include "llvm/ADT/SmallVectorExtras.h"

#include "src/fuzz_targets/coverage_features.h"
#include "src/fuzz_targets/fuzz_target.h"
#include "src/toolchain/commands.h"
#include "src/validate/validate_compilation.h"

namespace waitfuzz {
namespace {

llvm::Expected<std::vector<FunctionResult>> validateKernels(Compilation& compilation,
                                                            Harness& harness) {
  ValidationOptions options = makeValidationOptions(harness, FeatureGranularity::Coarse);
  // `barriers` matches each event to its source through markers, and `wait_ops` has none.
  options.checks_barriers = false;
  return validateCompilation(compilation, options);
}

void reportKernel(LoweredKernel& kernel, FunctionResult& function, const Compilation& compilation,
                  Harness& harness) {
  const auto get_output = [&] {
    return CompilerOutput{Language::Assembly, compilation.output.assembly};
  };
  harness.recordFunction(function);
  // The target's own findings come first, since they have lines of the MLIR program.
  if (function.code.unchecked_reason.empty() && !function.code.instructions.empty())
    harness.reportFindings(kernel.check_machine_code(function), get_output);
  harness.reportFindings(std::move(function.findings), get_output);
}

bool skipsProgram(const Program& program, Harness& harness) {
  return harness.skipIfIgnoredCrash(program.attributes) ||
         harness.skipIfUnsupportedTarget(*program.options.target);
}

void checkSingleKernel(LoweredKernel& kernel, const Program& program, Harness& harness) {
  std::optional<Compilation> compilation = harness.unwrapResult(
      compileLoweredMlir(kernel.module, program.options, harness.getToolchain()));
  if (!compilation) return;
  llvm::Expected<std::vector<FunctionResult>> functions = validateKernels(*compilation, harness);
  if (!functions) {
    if (llvm::Error error = harness.reportInvalidAssembly(compilation->output.assembly,
                                                          functions.takeError(), program))
      harness.recordError(std::move(error));
  } else if (functions->size() != 1) {
    harness.markUnchecked("the output is not one function");
  } else {
    reportKernel(kernel, functions->front(), *compilation, harness);
  }
}

}  // namespace

void checkKernel(const Program& program, KernelLowering lower_kernel, Harness& harness) {
  std::optional<LoweredKernel> kernel = lower_kernel(program, harness);
  if (kernel && !skipsProgram(program, harness)) checkSingleKernel(*kernel, program, harness);
}

void checkKernels(std::span<const Input> inputs, Program (*generate_program)(const Input&),
                  KernelLowering lower_kernel, Harness& harness) {
  const auto programs = llvm::map_to_vector<0>(inputs, generate_program);
  const CompileOptions& options = programs.front().options;
  std::vector<std::pair<LoweredKernel, const Program*>> batch;
  std::vector<MlirModule> modules;
  for (const Program& program : programs) {
    std::optional<LoweredKernel> kernel = lower_kernel(program, harness);
    if (!kernel || skipsProgram(program, harness)) continue;
    if (program.options != options) {
      checkSingleKernel(*kernel, program, harness);
      continue;
    }
    modules.push_back(kernel->module.cloneModule());
    batch.emplace_back(std::move(*kernel), &program);
  }
  if (batch.empty()) return;
  std::optional<Compilation> compilation = llvm::expectedToOptional(compileLoweredMlir(
      MlirModule::joinModules(std::move(modules)), options, harness.getToolchain()));
  auto functions =
      compilation ? llvm::expectedToOptional(validateKernels(*compilation, harness)) : std::nullopt;
  if (!functions || functions->size() != batch.size()) {
    for (auto& [kernel, program] : batch) checkSingleKernel(kernel, *program, harness);
    return;
  }
  for (FunctionResult& function : *functions) {
    size_t index = 0;
    llvm::StringRef(function.name).rsplit('_').second.getAsInteger(10, index);
    reportKernel(batch.at(index).first, function, *compilation, harness);
  }
}

CompilerOutput makeLoweredOutput(const MlirModule& lowered, const CompileOptions& options) {
  return {Language::Mlir, lowered.printText() + "\n",
          makeLowerCommand(options, getProgramFileName(Language::Mlir))};
}

}  // namespace waitfuzz
