#include <cstdlib>

#include "src/fuzzer_runtime/worker.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (!waitfuzz::fuzzOneInput(waitfuzz::kCodegenTarget, data, size)) std::abort();
  return 0;
}
