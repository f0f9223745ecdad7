// Fuzzes waitfuzz's own readers. docs/architecture.md has the command.
#include <cstdlib>

#include "src/support/files.h"
#include "src/support/format.h"
#include "tests/readers/readers.h"

// LLVM's assembler leaks each macro instantiation that is still active when parsing stops.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const char* __lsan_default_suppressions() {
  return "leak:AsmParser::handleMacroEntry\nleak:AsmParser::instantiateMacroLikeBody\n";
}

// Writes the sample inputs to the corpus directory, which is the last argument.
extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  for (int sample_index = 0; const std::string& sample : waitfuzz::makeReaderSamples()) {
    const std::string file = (*argv)[*argc - 1] + (std::format("/sample-{}", sample_index++));
    llvm::consumeError(waitfuzz::writeFile(file, sample));
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  static const auto directory = llvm::cantFail(waitfuzz::TemporaryDirectory::createUnique());
  if (!waitfuzz::checkReaderContract({data, size}, directory.getPath())) std::abort();
  return 0;
}
