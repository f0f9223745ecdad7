#include "src/validate/validate_compilation.h"

#include <malloc.h>

#include <set>
#include <utility>

#include "llvm/TargetParser/SubtargetFeature.h"

#include "src/validate/validate_function.h"

namespace waitfuzz {
namespace {

// A function may set the other features for itself, so the assembler infers those.
std::string getAssemblerFeatures(const CompileOptions& options) {
  const FeatureSet given_features{options.features};
  llvm::SubtargetFeatures features;
  if (given_features.isDisabled("sramecc")) features.AddFeature("sramecc", false);
  if (given_features.isEnabled("wavefrontsize64")) features.AddFeature("wavefrontsize64");
  return features.getString();
}

// LLVM frees many small blocks, which the large arrays of the validation cannot reuse. A fuzzer
// keeps them for its next case.
void trimHeapIfLarge(const Compilation& compilation) {
  constexpr size_t kLargeAssemblyBytes = size_t{1} << 20;
  if (compilation.output.assembly.size() >= kLargeAssemblyBytes) malloc_trim(0);
}

std::set<std::string> listExpectedFunctions(const llvm::StringMap<Snapshot>& snapshots,
                                            const std::optional<Source>& source) {
  std::set<std::string> names;
  for (const auto& snapshot : snapshots) names.emplace(snapshot.first());
  if (source) {
    for (const auto& function : source->functions) {
      if (function.second.is_exported) names.emplace(function.first());
    }
  }
  // An unnamed function gets a generated name in the output.
  names.erase("");
  return names;
}

}  // namespace

llvm::Expected<std::vector<FunctionResult>> validateCompilation(Compilation& compilation,
                                                                const ValidationOptions& options) {
  trimHeapIfLarge(compilation);
  const ValidationContext context(compilation, options);
  compilation.source.reset();
  trimHeapIfLarge(compilation);
  const CompileOptions& compile_options = compilation.job.options;
  const AssemblyLayout layout(compilation.output.assembly);
  const llvm::StringMap<Snapshot> snapshots = parseSnapshots(compilation.output.snapshots);
  auto functions = liftAssembly(layout.padded_text, *compile_options.target,
                                getAssemblerFeatures(compile_options));
  if (!functions) return functions.takeError();

  std::set<std::string> missing_names = listExpectedFunctions(snapshots, context.source);
  std::vector<FunctionResult> results;
  for (NamedFunction& function : *functions) {
    llvm::StringRef name = function.name;
    missing_names.erase(name.str());
    name.consume_front(".L");
    missing_names.erase(name.str());
    missing_names.erase("\1" + name.str());  // That prefix disables name mangling.
    const auto snapshot = snapshots.find(name);
    results.push_back(validateFunction(context, std::move(function), layout,
                                       snapshot == snapshots.end() ? nullptr : &snapshot->second));
  }
  for (const std::string& name : missing_names)
    results.push_back(
        {.name = name, .unchecked_reasons = {"it is missing from the compiler's output"}});
  return results;
}

}  // namespace waitfuzz
