#include "src/toolchain/probes.h"

#include <cstdlib>
#include <map>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

#include "src/support/files.h"
#include "src/toolchain/llvm_release.h"

namespace waitfuzz {

bool runCachedProbe(const Compiler& compiler, const std::string& probe_name,
                    llvm::function_ref<bool()> run_probe) {
  static std::map<std::string, bool> cache;
  const std::string key = compiler.getPath() + "\n" + probe_name;
  if (const auto cached = cache.find(key); cached != cache.end()) return cached->second;
  const char* directory = std::getenv(kProbesVariable);
  if (directory == nullptr) return cache[key] = run_probe();
  const std::string file = std::string(directory) + "/" + llvm::utohexstr(llvm::xxh3_64bits(key));
  if (const auto stored_result = llvm::expectedToOptional(readFile(file)))
    return cache[key] = stored_result->starts_with("yes");
  const bool result = run_probe();
  // A write error is harmless, because the probe can run again.
  llvm::consumeError(writeFile(file, (result ? "yes\n" : "no\n") + key + "\n"));
  return cache[key] = result;
}

bool ignoresOptions(const Compiler& compiler, const Program& program) {
  for (const char* attribute :
       {"amdgpu-expert-scheduling-mode", "amdgpu-expand-waitcnt-profiling"}) {
    if (!hasWaitPassAttributes(compiler.getRelease()) && program.text.contains(attribute))
      return true;
  }
  CompileOptions options{.target = program.options.target};
  for (const llvm::StringRef feature : llvm::split(program.options.features, ',')) {
    if (feature.starts_with("+")) options.addFeature(feature);
  }
  return !options.features.empty() && runCachedProbe(compiler, "ignores " + options.features, [&] {
    const auto output =
        llvm::expectedToOptional(compiler.compileJob({kEmptyKernel, false, options}));
    return output && output->snapshots.contains("is not a recognized feature");
  });
}

bool canCompileWithoutCalls(const Compiler& compiler, const CompileOptions& options,
                            const std::string& ir) {
  const std::optional<BackendOutput> output =
      llvm::expectedToOptional(compiler.compileJob({ir, false, options}));
  return output && !llvm::StringRef(output->assembly).contains("s_getpc");
}

}  // namespace waitfuzz
