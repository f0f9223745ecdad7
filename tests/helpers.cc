#include "tests/helpers.h"

#include <algorithm>

#include <gtest/gtest.h>

#include "llvm/Support/FileSystem.h"

#include "src/lift/assembly.h"
#include "src/lift/function_discovery.h"

namespace waitfuzz {

std::mt19937 makeRandomGenerator(unsigned seed) { return std::mt19937(seed); }

std::vector<uint8_t> generateRandomInput(std::mt19937& random, size_t max_record_count) {
  std::vector<uint8_t> bytes(Input::kHeaderSize +
                             (1 + random() % max_record_count) * Input::kRecordSize);
  std::ranges::generate(bytes, [&] { return static_cast<uint8_t>(random()); });
  return bytes;
}

const Target& getGpu(std::string_view name) { return *findTarget(name); }

Function liftSnippet(std::string_view mcpu, std::string assembly, const std::string& features) {
  std::ranges::replace(assembly, '|', '\n');
  Function function =
      kExitOnError(liftAssembly(assembly + "\ns_endpgm\n", getGpu(mcpu), features)).at(0).function;
  annotateFinalCode(function);
  return function;
}

std::vector<std::string> getSortedSignatures(const CheckResult& result) {
  std::vector<std::string> signatures;
  signatures.reserve(result.findings.size());
  for (const Finding& finding : result.findings) signatures.push_back(finding.signature.toString());
  std::ranges::sort(signatures);
  return signatures;
}

std::string createTestDirectory() {
  llvm::SmallString<128> path;
  kExitOnError(llvm::errorCodeToError(
      llvm::sys::fs::createUniqueDirectory(testing::TempDir() + "/scratch", path)));
  return std::string(path);
}

}  // namespace waitfuzz
