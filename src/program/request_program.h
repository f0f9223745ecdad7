// An MLIR kernel that consists of amdgpu.memory_counter_wait operations.
#pragma once

#include <span>
#include <string>

#include "oracles/wait_request.h"

namespace waitfuzz {

// Returns a module with one request per line, starting at line kFirstRequestLine.
std::string toMlir(std::span<const WaitRequest> requests);
inline constexpr unsigned kFirstRequestLine = 2;

}  // namespace waitfuzz
