// The output of `encode` and `decode`.
#pragma once

#include <span>

#include "oracles/encoding.h"

namespace waitfuzz {

void printWaits(const Target& target, std::span<const WaitInstruction> instructions, bool as_json);

}  // namespace waitfuzz
