// GEN-CRASH and GEN-VALID apply only to valid input. LLVM has no diagnostic for most waits and
// barriers that a GPU does not support: it either crashes or emits them.
#pragma once

#include <optional>
#include <string>

#include "oracles/target.h"

namespace llvm {
class Module;
}  // namespace llvm

namespace waitfuzz {

// Describes the first use of a feature that `target` lacks, or of an out-of-range operand. Returns
// std::nullopt if there is none.
std::optional<std::string> findInvalidUse(const llvm::Module& module, const Target& target);

}  // namespace waitfuzz
