// Reduces an input, using the layout that all generators share: see src/generate/input.h.
#pragma once

#include <chrono>
#include <cstdint>
#include <vector>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include "src/generate/input.h"

namespace waitfuzz {

using FailurePredicate = llvm::function_ref<bool(Bytes)>;

// Removes records, then clears bytes and bits, until no such step keeps `still_fails` true.
std::vector<uint8_t> reduceInput(Bytes input, FailurePredicate still_fails);

// Like reduceInput(), but runs `still_fails` in a child process. A crash or a hang counts as false.
// When `time_limit` expires, returns the smallest input found so far.
llvm::Expected<std::vector<uint8_t>> reduceInputIsolated(Bytes input, FailurePredicate still_fails,
                                                         std::chrono::seconds time_limit);

}  // namespace waitfuzz
