// Reports an input's features to the engine. The packaged LLVM has no coverage instrumentation, so
// these counters are the engine's feedback.
#pragma once

#include <cstdint>

namespace waitfuzz {

// Returns whether this process is run by afl-fuzz or another AFL++ tool.
bool isUnderAfl();

// Returns the engine's counter for `feature`. Several features may map to one counter.
uint8_t& getFeatureCounter(uint32_t feature);

}  // namespace waitfuzz
