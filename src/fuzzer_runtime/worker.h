// The interface of a fuzz target that an engine calls.
#pragma once

#include <cstddef>
#include <cstdint>

#include "src/fuzz_targets/fuzz_target.h"

namespace waitfuzz {

// Checks one input and reports its features to the engine. Returns false, after printing a crash
// report, if the engine must save the input as a crash.
//
// A standalone binary returns false for a failing finding that is not in corpus/known.json. In a
// campaign it returns true, after submitting for triage any finding that is not yet stored in the
// campaign directory.
bool fuzzOneInput(const FuzzTarget& target, const uint8_t* data, size_t size);

// Returns the maximum input size of the last target that ran. The target ignores any further bytes.
size_t getMaxInputSize();

}  // namespace waitfuzz
