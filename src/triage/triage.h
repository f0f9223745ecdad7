// Turns a failing input or program into stored findings.
#pragma once

#include <chrono>
#include <span>
#include <vector>

#include "src/support/child_process.h"
#include "src/triage/failing_case.h"
#include "src/triage/known_findings.h"
#include "src/triage/store.h"

namespace waitfuzz {

// For each signature that a case reproduces and the store lacks: reduces the case, checks whether
// the stock tools reproduce it too, and stores it. The linked LLVM runs only in child processes.
class Triage {
 public:
  // A finding that matches an entry of `known_findings` is stored under that entry's signature. If
  // `mcpu` is not null, it overrides the GPU of every input.
  Triage(const FuzzTarget& target, const FindingStore& store,
         std::span<const KnownFinding> known_findings, const Target* mcpu,
         Toolchain& tested_toolchain, Toolchain& stock_toolchain)
      : target_(target),
        store_(store),
        known_findings_(known_findings),
        mcpu_(mcpu),
        tested_toolchain_(tested_toolchain),
        stock_toolchain_(stock_toolchain) {}

  // After `deadline`, reduction stops and findings are stored partially reduced.
  void setDeadline(std::chrono::steady_clock::time_point deadline) { deadline_ = deadline; }

  // Each triage function returns whether the case reproduces a finding or a crash, including one
  // that is already stored.
  llvm::Expected<bool> triageCase(Bytes input, double discovery_seconds);
  // Triages an input on which a fuzzer crashed. The crash may come from `input` itself, or from one
  // of the batch inputs derived from it and `batch_seed` (batch.h).
  llvm::Expected<bool> triageCrash(Bytes input, uint32_t batch_seed, double discovery_seconds);
  // If `signature_filter` is not null, signatures that it does not match are ignored.
  llvm::Expected<bool> triageCase(const Program& program, const Signature* signature_filter);

 private:
  llvm::Expected<bool> triageFailingCase(const FailingCase& initial_case,
                                         const Signature* signature_filter);

  // Returns the timeout for one reduction stage.
  std::chrono::seconds getReductionTimeout() const;
  llvm::Error reduceAndStoreCase(const FailingCase& failing_case, Harness& harness,
                                 bool in_child_process, double start_seconds) const;
  llvm::Error confirmAndStoreFinding(Finding finding, StoredFinding stored_finding,
                                     Bytes input) const;

  const FuzzTarget& target_;
  const FindingStore& store_;
  std::span<const KnownFinding> known_findings_;
  const Target* mcpu_;
  Toolchain& tested_toolchain_;
  Toolchain& stock_toolchain_;
  std::chrono::steady_clock::time_point deadline_ = std::chrono::steady_clock::time_point::max();
};

}  // namespace waitfuzz
