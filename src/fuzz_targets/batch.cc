#include "src/fuzz_targets/batch.h"

#include <algorithm>
#include <deque>
#include <random>

#include "llvm/Support/Endian.h"
#include "llvm/Support/xxhash.h"

namespace waitfuzz {
namespace {

// The leading input bytes that select the target and the compile options.
constexpr size_t kSharedByteCount = 4;

BatchInputs deriveInputs(Bytes input, size_t count, uint32_t batch_seed) {
  BatchInputs inputs;
  std::mt19937_64 random(llvm::xxh3_64bits({input.data(), input.size()}) + batch_seed);
  while (inputs.size() < count) {
    std::vector<uint8_t>& derived = inputs.emplace_back(input.begin(), input.end());
    // Half of the inputs are mutations of `input`, and half are random. None is shorter than
    // `input`.
    const size_t kept_size = inputs.size() % 2 == 0 ? kSharedByteCount : derived.size();
    derived.resize(
        std::max(derived.size(), Input::kHeaderSize + (4 + random() % 8) * Input::kRecordSize));
    for (size_t i = kSharedByteCount; i < derived.size(); ++i) {
      const uint64_t bits = random();
      if (i >= kept_size || bits % 8 == 0) derived[i] = bits >> 8;
    }
  }
  return inputs;
}

CheckResult checkInputsTogether(const FuzzTarget& target,
                                llvm::ArrayRef<std::vector<uint8_t>> batch, Harness& harness) {
  const std::vector<Input> inputs(batch.begin(), batch.end());
  return harness.runCheck([&](Harness& current) { target.check_batch(inputs, current); });
}

bool hasFailure(const CheckResult& result) { return result.crash || !result.findings.empty(); }

}  // namespace

BatchInputs makeExternalBatch(const FuzzTarget& target, Bytes input) {
  BatchInputs batch = deriveInputs(input, target.external_batch_size - 1, 0);
  batch.emplace(batch.begin(), input.begin(), input.end());
  return batch;
}

BatchInputs deriveBatchInputs(const FuzzTarget& target, Bytes input, uint32_t batch_seed,
                              const Target* mcpu) {
  std::vector<uint8_t> base_input(input.begin(), input.end());
  base_input.resize(std::max(base_input.size(), kSharedByteCount));
  // The engine rarely mutates the compile options, and batches reduce its iteration count further.
  const uint64_t bits = llvm::xxh3_64bits(base_input) * (2 * uint64_t{batch_seed} + 1);
  if (bits >> 62 != 0) llvm::support::endian::write32le(base_input.data(), bits >> 24);
  return deriveInputs(mcpu != nullptr ? replaceTarget(base_input, *mcpu) : base_input,
                      target.batch_input_count, batch_seed);
}

void checkInHalves(size_t case_count,
                   llvm::function_ref<llvm::Error(size_t first, size_t count)> try_check,
                   Harness& harness) {
  // Bounds the time spent on a tool that rejects every case.
  size_t remaining_split_count = 8 + case_count / 4;
  for (std::deque<std::pair<size_t, size_t>> ranges = {{0, case_count}}; !ranges.empty();
       ranges.pop_front()) {
    const auto [first, count] = ranges.front();
    llvm::Error error = try_check(first, count);
    if (!error) continue;
    if (error.isA<CompilerCrash>() || count == 1 || remaining_split_count == 0) {
      harness.countFailedCases(std::move(error), count);
      continue;
    }
    llvm::consumeError(std::move(error));
    --remaining_split_count;
    ranges.emplace_back(first, count / 2);
    ranges.emplace_back(first + count / 2, count - count / 2);
  }
}

BatchResult checkBatch(const FuzzTarget& target, llvm::ArrayRef<std::vector<uint8_t>> batch,
                       Harness& harness, llvm::function_ref<void()> on_failure) {
  BatchResult batch_result{checkInputsTogether(target, batch, harness)};
  if (!hasFailure(batch_result.result)) return batch_result;
  if (on_failure) on_failure();
  while (batch.size() > 1) {
    const auto half = batch.take_front(batch.size() / 2);
    batch = hasFailure(checkInputsTogether(target, half, harness)) ? half
                                                                   : batch.drop_front(half.size());
  }
  CheckResult single_result = target.checkCase(batch.front(), harness);
  if (!hasFailure(single_result)) {
    const std::vector<Finding>& findings = batch_result.result.findings;
    ++batch_result.result.unchecked_case_count;
    batch_result.result.unchecked_reason =
        "a batch has the failure " +
        (findings.empty() ? kCrashKey : findings.front().signature.key) +
        ", but no single function reproduces it";
  }
  batch_result.result.findings = std::move(single_result.findings);
  batch_result.result.crash = std::move(single_result.crash);
  batch_result.input = batch.front();
  return batch_result;
}

}  // namespace waitfuzz
