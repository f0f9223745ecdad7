// Usage: bench [--benchmark_filter=REGEX] [GFX:FILE...]
#include <cstdlib>
#include <filesystem>

#include "bench/measure.h"

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  const char* working_directory = std::getenv("BUILD_WORKING_DIRECTORY");
  for (const llvm::StringRef argument : llvm::ArrayRef(argv + 1, argv + argc)) {
    const auto [mcpu, file] = argument.split(':');
    if (file.empty())
      waitfuzz::kExitOnError(llvm::createStringError("expected GFX:FILE, not '" + argument + "'"));
    waitfuzz::addFileRow(
        mcpu.str(),
        std::filesystem::path(working_directory != nullptr ? working_directory : "") / file.str());
  }
  // The file rows run first: a child's peak memory is at least the size of this process, which the
  // fuzzing rows increase.
  waitfuzz::addGeneratedFileRows();
  waitfuzz::addFuzzRows();
  benchmark::RunSpecifiedBenchmarks();
}
