// The error of the oracles that enumerate states.
#pragma once

namespace waitfuzz {

// The search was stopped, so the input is neither safe nor unsafe as far as the oracle knows.
struct StateLimitExceeded {};

}  // namespace waitfuzz
