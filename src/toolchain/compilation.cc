#include "src/toolchain/compilation.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/Cloning.h"

#include "src/toolchain/target_machine.h"
#include "src/toolchain/validity.h"

namespace waitfuzz {
namespace {

// The linked backend rewrites the module that it compiles. It gets the original, since a clone has
// other use lists and may compile differently than in llc. `source` keeps a clone.
std::unique_ptr<llvm::Module> takeOriginalModule(SourceModule& source) {
  llvm::ValueToValueMapTy clones;
  std::unique_ptr<llvm::Module> clone = llvm::CloneModule(*source.module, clones);
  InstructionLineMap clone_lines;
  for (const auto& [instruction, line] : source.lines)
    clone_lines[llvm::cast<llvm::Instruction>(clones.lookup(instruction))] = line;
  source.lines = std::move(clone_lines);
  return std::exchange(source.module, std::move(clone));
}

llvm::Expected<Compilation> compileModule(BackendJob job, std::unique_ptr<SourceModule> source,
                                          Toolchain& toolchain) {
  if (const auto reason =
          source->module ? findInvalidUse(*source->module, *job.options.target) : std::nullopt)
    return llvm::make_error<InvalidProgram>(*reason);
  const bool skips_legalizer = llvm::any_of(job.options.flags, [](llvm::StringRef flag) {
    return flag.ends_with("start-before=si-insert-waitcnts") ||
           flag.ends_with("start-after=si-memory-legalizer");
  });
  job.snapshot_before = skips_legalizer ? kWaitPass : kLegalizerPass;
  const std::unique_ptr<llvm::Module> original =
      toolchain.isLinked() && !job.is_mir ? takeOriginalModule(*source) : nullptr;
  llvm::Expected<BackendOutput> output = toolchain.runBackend(job, original.get());
  if (!output && !source->module && !output.errorIsA<CompilerCrash>())
    return makeUnreadableError(output.takeError());
  if (!output) return output.takeError();
  job.program = "";
  return Compilation{std::move(job), std::move(*output), std::move(source), toolchain.getRelease()};
}

}  // namespace

SourceModule::SourceModule() : context(std::make_unique<llvm::LLVMContext>()) {}

SourceModule::~SourceModule() = default;

llvm::Expected<Compilation> compileProgram(BackendJob job, Toolchain& toolchain) {
  auto source = std::make_unique<SourceModule>();
  if (llvm::Error error =
          parseProgram(job, *source->context, &source->lines).moveInto(source->module)) {
    if (toolchain.isLinked()) return makeUnreadableError(std::move(error));
    // Another release may have syntax that the linked one lacks.
    llvm::consumeError(std::move(error));
  }
  // An external compiler gets the program's text unchanged.
  if (toolchain.isLinked()) nameValues(*source->module);
  return compileModule(std::move(job), std::move(source), toolchain);
}

llvm::Expected<Compilation> compileLoweredMlir(const MlirModule& lowered,
                                               const CompileOptions& options,
                                               Toolchain& toolchain) {
  auto source = std::make_unique<SourceModule>();
  if (llvm::Error error = lowered.translateToLlvmIr(*source->context).moveInto(source->module))
    return error;
  const std::string text =
      toolchain.isLinked()
          ? ""
          : printForRelease(*llvm::CloneModule(*source->module), toolchain.getRelease());
  source->module->setDataLayout(getTargetMachine(options).createDataLayout());
  return compileModule({.program = text, .options = options}, std::move(source), toolchain);
}

}  // namespace waitfuzz
