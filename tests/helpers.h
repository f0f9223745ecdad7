#pragma once

#include <cstdint>
#include <ostream>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "llvm/Support/Error.h"

#include "oracles/function.h"
#include "src/fuzz_targets/fuzz_target.h"
#include "src/fuzz_targets/harness.h"

namespace waitfuzz {

// Terminates the test binary if its argument contains an error.
inline const llvm::ExitOnError kExitOnError("unexpected error: ");

// Returns the error message of `result`, or an empty string on success.
template <typename T>
std::string getErrorMessage(llvm::Expected<T> result) {
  return llvm::toString(result.takeError());
}

// Returns a generator whose sequence depends only on `seed`.
std::mt19937 makeRandomGenerator(unsigned seed);

// Returns a fuzzer input with a header and 1 to `max_record_count` records.
std::vector<uint8_t> generateRandomInput(std::mt19937& random, size_t max_record_count);

const Target& getGpu(std::string_view name);

// Lifts `assembly`, with each '|' replaced by a newline and s_endpgm appended.
Function liftSnippet(std::string_view mcpu, std::string assembly, const std::string& features = "");

std::vector<std::string> getSortedSignatures(const CheckResult& result);

// Creates an empty temporary directory, and returns its path.
std::string createTestDirectory();

}  // namespace waitfuzz
