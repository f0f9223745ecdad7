#include "tests/unit/bug_injecting_toolchain.h"

#include "llvm/Support/Regex.h"

namespace waitfuzz {

std::string replaceAll(
    const std::string& text, const char* pattern,
    llvm::function_ref<std::string(llvm::ArrayRef<llvm::StringRef>)> get_replacement) {
  const llvm::Regex regex(pattern, llvm::Regex::Newline);
  std::string result;
  llvm::StringRef remaining_text = text;
  for (llvm::SmallVector<llvm::StringRef> groups; regex.match(remaining_text, &groups);) {
    result.append(remaining_text.begin(), groups[0].begin()).append(get_replacement(groups));
    remaining_text = remaining_text.drop_front(groups[0].end() - remaining_text.begin());
  }
  return result.append(remaining_text);
}

Rewrite makeReplacement(const char* pattern, const char* replacement) {
  return [=](const std::string& text, const Family&) {
    return replaceAll(text, pattern, [&](llvm::ArrayRef<llvm::StringRef>) { return replacement; });
  };
}

llvm::Expected<MlirModule> BugInjectingToolchain::runMlirStep(MlirModule module, MlirStep step,
                                                              const Target& target) {
  if (llvm::Error error = module.runStep(step, target)) return error;
  if (toIndex(step) != toIndex(stage_)) return module;
  return MlirModule::parseText(rewrite_(module.printText(/*with_locations=*/true), *target.family));
}

llvm::Expected<BackendOutput> BugInjectingToolchain::runBackend(const BackendJob& job,
                                                                llvm::Module* module) {
  llvm::Expected<BackendOutput> output = getLinkedToolchain().runBackend(job, module);
  if (output && stage_ == Stage::Backend)
    output->assembly = rewrite_(output->assembly, job.options.getFamily());
  return output;
}

llvm::Expected<std::shared_ptr<MachineKernel>> BugInjectingToolchain::insertWaits(
    std::shared_ptr<MachineKernel> kernel) {
  kernel->insertWaits();
  if (stage_ != Stage::Pass) return kernel;
  return MachineKernel::parseMir(rewrite_(kernel->printMir(), kernel->getOptions().getFamily()),
                                 kernel->getOptions());
}

llvm::Expected<std::vector<uint32_t>> BugInjectingToolchain::assembleText(const std::string& text,
                                                                          const Target& target) {
  return getLinkedToolchain().assembleText(
      stage_ == Stage::Assembler ? rewrite_(text, *target.family) : text, target);
}

}  // namespace waitfuzz
