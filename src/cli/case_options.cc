#include "src/cli/case_options.h"

#include <utility>

namespace waitfuzz {

CaseOptions::CaseOptions(Subcommand& command)
    : arguments_(cl::Positional, cl::sub(command), cl::desc("CASE... [-- LLC_FLAGS]")),
      target_names_("target", cl::sub(command), cl::value_desc("name"),
                    cl::desc("The fuzz target that decodes a raw input")),
      backend_(command) {}

llvm::Expected<ExitStatus> CaseOptions::forEachCase(
    llvm::function_ref<llvm::Expected<ExitStatus>(const Case&)> visit_case) {
  std::vector<const FuzzTarget*> targets;
  if (!target_names_.empty()) {
    if (llvm::Error error = findFuzzTargets(*&target_names_).moveInto(targets)) return error;
  }
  std::vector<std::string> paths;
  llvm::Expected<CompileOptions> overrides = backend_.parseArguments(arguments_, paths);
  if (!overrides) return overrides.takeError();
  if (paths.empty())
    return llvm::createStringError(
        "name a finding's directory, an engine's raw input, or a .ll or .mir file");
  llvm::Expected<CaseLoader> loader =
      CaseLoader::createLoader(std::move(targets), std::move(*overrides));
  if (!loader) return loader.takeError();

  ExitStatus combined_status = ExitStatus::Clean;
  for (const std::string& path : paths) {
    loader->forEachCase(path, [&](llvm::Expected<Case> loaded) {
      llvm::Expected<ExitStatus> status = loaded ? visit_case(*loaded) : loaded.takeError();
      combined_status =
          combineExitStatuses(combined_status, status ? *status : ExitStatus::BadInput);
      if (!status) printError(errors_.emplace_back(llvm::toString(status.takeError())));
    });
  }
  return combined_status;
}

}  // namespace waitfuzz
