// The packaged LLVM has no coverage instrumentation, so the engines are guided by what the oracles
// see in its output.
#pragma once

#include "src/fuzz_targets/harness.h"
#include "src/validate/function_result.h"

namespace waitfuzz {

// Fine features grow the corpus, which only a fast target can afford.
enum class FeatureGranularity : uint8_t { Coarse, Fine };

// Options under which a validator records features in `harness`, and computes rule coverage if the
// current input is sampled. `harness` must outlive the result.
ValidationOptions makeValidationOptions(Harness& harness, FeatureGranularity granularity);

}  // namespace waitfuzz
