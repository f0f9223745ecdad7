// The backend's implementation of the wait encoding: its encode, decode and mask functions.
#pragma once

#include <cstdint>
#include <optional>

#include "oracles/encoding.h"

namespace waitfuzz {

// Each returns std::nullopt if the backend has no such function, as for a wait on one counter.
// encodeWithBackend() requires each bound of `wait` to fit its field.
std::optional<uint16_t> encodeWithBackend(const Target& target, const WaitFormat& format,
                                          const Wait& wait);
std::optional<Wait> decodeWithBackend(const Target& target, WaitInstruction instruction);
std::optional<unsigned> getBackendLimit(const Target& target, Counter counter);

}  // namespace waitfuzz
