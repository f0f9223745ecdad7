// A case with one finding or crash, and the first stage of its reduction.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "src/triage/run_case.h"

namespace waitfuzz {

struct FailingCase {
  Program program;
  std::vector<uint8_t> input;  // Empty for a program that no generator wrote.
  // Its attributes include the context attributes.
  Signature signature;
  std::optional<std::string> crash_output;
  double discovery_seconds = 0;

  void setSignature(Signature new_signature) {
    signature = std::move(new_signature);
    signature.attributes.merge(signature.context);
  }
};

// Returns a copy of `input` that selects `mcpu`, or an unchanged copy if `mcpu` is null.
std::vector<uint8_t> overrideTarget(Bytes input, const Target* mcpu);

// Returns the signature in `run_result` that matches `failing_signature`, or null. Reduction uses
// it to preserve the original signature, so that it does not switch to another bug.
const Signature* findMatchingSignature(const RunResult& run_result,
                                       const Signature& failing_signature);

// Minimizes `failing_case.input`, and so its program, for at most `timeout`.
llvm::Error reduceCaseInput(const FuzzTarget& target, FailingCase& failing_case, const Target* mcpu,
                            Harness& harness, std::chrono::seconds timeout);

}  // namespace waitfuzz
