// Generates the operands of amdgpu.memory_counter_wait.
#pragma once

#include <vector>

#include "oracles/wait_request.h"
#include "src/generate/input.h"
#include "src/program/request_program.h"

namespace waitfuzz {

inline constexpr size_t kMaxRequests = 256;

// Reads bytes 1 to 7 of `record`. Each operand is absent, in range, at its counter's limit, above
// it, or negative. An operand for which `family` has no counter is generated only if
// `allow_unsupported`.
WaitRequest generateRequest(const Family& family, Input::Record record, bool allow_unsupported);

// Generates one request per record.
std::vector<WaitRequest> generateRequests(const Input& input);

// Returns whether `request` has an operand for which `family` has no counter.
bool hasUnsupportedOperand(const Family& family, const WaitRequest& request);

}  // namespace waitfuzz
