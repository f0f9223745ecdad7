// Selects the fuzz target by the executable's name, such as pass_fuzzer. Each binary contains most
// of LLVM, so the package has one binary per engine, and a link to it for each target.
#include <cerrno>
#include <cstdlib>

#include "src/fuzzer_runtime/worker.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const waitfuzz::FuzzTarget* const target =
      waitfuzz::findFuzzTarget(llvm::StringRef(program_invocation_short_name).rsplit('_').first);
  if (target == nullptr) llvm::reportFatalUsageError("run this through a link such as pass_fuzzer");
  if (!waitfuzz::fuzzOneInput(*target, data, size)) std::abort();
  return 0;
}
