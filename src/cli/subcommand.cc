#include "src/cli/subcommand.h"

#include <algorithm>

#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/SubtargetFeature.h"

#include "src/lift/directives.h"
#include "src/lift/mc.h"
#include "src/toolchain/tools.h"

namespace waitfuzz {

llvm::Expected<const Target*> McpuOption::findSelectedTarget() const {
  if (getNumOccurrences() == 0) return nullptr;
  if (const Target* target = findGpu(splitTargetId(getValue()).first)) return target;
  std::string valid_names;
  for (const Target& target : getTargets()) valid_names.append(" ").append(target.name);
  return llvm::createStringError("unknown GPU '" + getValue() +
                                 "'. These are known:" + valid_names);
}

llvm::Expected<const Target*> McpuOption::requireTarget() const {
  if (getNumOccurrences() != 0) return findSelectedTarget();
  return llvm::createStringError("specify the GPU with --mcpu, as in --mcpu gfx942");
}

llvm::Expected<std::string> MattrOption::parseFeatures(const McpuOption& mcpu) const {
  llvm::SubtargetFeatures features(splitTargetId(mcpu).second);
  const auto known_features = getSubtarget(getTargets().front(), "").getAllProcessorFeatures();
  for (const llvm::StringRef argument : llvm::split(getValue(), ',')) {
    const std::string name = argument.trim().ltrim("+-").lower();
    if (name.empty()) continue;
    if (llvm::none_of(known_features, [&](const llvm::SubtargetFeatureKV& feature) {
          return name == feature.Key;
        })) {
      return llvm::createStringError("--mattr: LLVM has no feature '" + name + "'");
    }
    features.AddFeature(name, !argument.trim().starts_with("-"));
  }
  return features.getString();
}

llvm::Error JobsOption::validateRange() const {
  constexpr unsigned kMaxJobs = 1024;
  if (getValue() != 0 && getValue() <= kMaxJobs) return llvm::Error::success();
  return llvm::createStringError("--jobs takes a number from 1 to %u", kMaxJobs);
}

llvm::Error ToolOptions::applySelection() const {
  if (compilers_.size() > 1 && !compared_compilers_)
    return llvm::createStringError("this subcommand accepts only one --compiler");
  llvm::Expected<Tools> tools =
      Tools::fromPaths(compilers_.empty() ? "" : compilers_[0], baseline_, mlir_opt_);
  if (!tools) return tools.takeError();
  // The first --compiler is the compiler under test. The others are only compared with it.
  std::vector<std::string> compared_paths(compilers_.begin() + (compilers_.empty() ? 0 : 1),
                                          compilers_.end());
  if (compared_compilers_) llvm::append_range(compared_paths, *compared_compilers_);
  for (const std::string& path : compared_paths) {
    llvm::Expected<Compiler> compiler = Compiler::fromPath(path);
    if (!compiler) return compiler.takeError();
    tools->compared_compilers.push_back(std::move(*compiler));
  }
  selectTools(std::move(*tools));
  return llvm::Error::success();
}

llvm::Error flushOutput() {
  llvm::outs().flush();
  const std::error_code error = llvm::outs().error();
  llvm::outs().clear_error();
  return error ? llvm::createStringError("cannot write the output: " + error.message())
               : llvm::Error::success();
}

llvm::Expected<std::vector<const FuzzTarget*>> findFuzzTargets(llvm::ArrayRef<std::string> names) {
  if (names.empty()) return std::vector(getDefaultTargets().begin(), getDefaultTargets().end());
  std::vector<const FuzzTarget*> selected_targets;
  for (const std::string& argument : names) {
    std::string name = llvm::StringRef(argument).lower();
    std::ranges::replace(name, '-', '_');
    const FuzzTarget* target = findFuzzTarget(name);
    if (target == nullptr) {
      std::string valid_names;
      for (const FuzzTarget* other : getFuzzTargets()) valid_names.append(" ").append(other->name);
      return llvm::createStringError(llvm::Twine("unknown fuzz target '") + argument +
                                     "'. These are known:" + valid_names);
    }
    if (std::ranges::count(selected_targets, target) == 0) selected_targets.push_back(target);
  }
  return selected_targets;
}

}  // namespace waitfuzz
