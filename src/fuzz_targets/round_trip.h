// Checks MLIR's parser and printer on waits and barriers.
#pragma once

#include <optional>

#include "src/fuzz_targets/harness.h"

namespace waitfuzz {

// Parses `program`. Checks that its requests have the operands in the text, in any order, and that
// printing and reparsing changes nothing.
std::optional<MlirModule> parseAndCheckRoundTrip(const Program& program, Harness& harness);

}  // namespace waitfuzz
