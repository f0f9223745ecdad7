// Initializing the backend takes longer than compiling a small function, and starting an external
// compiler takes far longer. So the engine's input is compiled in a batch with inputs derived from
// it.
#pragma once

#include <cstdint>
#include <vector>

#include "llvm/ADT/ArrayRef.h"

#include "src/fuzz_targets/fuzz_target.h"

namespace waitfuzz {

using BatchInputs = std::vector<std::vector<uint8_t>>;

// With an external compiler, an input is checked only as the first element of its batch.
inline bool usesExternalBatches(const FuzzTarget& target, const Toolchain& toolchain) {
  return target.external_batch_size != 0 && !toolchain.isLinked();
}
BatchInputs makeExternalBatch(const FuzzTarget& target, Bytes input);

// With the linked compiler, a campaign checks `input` alone, for the engine's feedback, and then
// these inputs. `batch_seed` differs for each fuzzer process, so a restart on the same corpus
// generates new cases.
BatchInputs deriveBatchInputs(const FuzzTarget& target, Bytes input, uint32_t batch_seed,
                              const Target* mcpu = nullptr);

// For FuzzTarget::check_batch. A tool that rejects one function emits no code for the whole module,
// so a failing range of cases is split in half and retried. `try_check` counts its cases only if it
// succeeds.
void checkInHalves(size_t case_count,
                   llvm::function_ref<llvm::Error(size_t first, size_t count)> try_check,
                   Harness& harness);

struct BatchResult {
  CheckResult result;
  // The batch input that reproduces the findings or the crash of `result` on its own.
  std::vector<uint8_t> input;
};

// Calls `on_failure` before it bisects a batch that has a finding or a crash.
BatchResult checkBatch(const FuzzTarget& target, llvm::ArrayRef<std::vector<uint8_t>> batch,
                       Harness& harness, llvm::function_ref<void()> on_failure = nullptr);

}  // namespace waitfuzz
