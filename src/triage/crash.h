// Classifies compiler crashes by the compiler's output.
#pragma once

#include <string>

#include "llvm/ADT/StringRef.h"

namespace waitfuzz {

// Returns the crash message in `output`, without program-specific parts such as registers and
// addresses.
std::string extractCrashMessage(llvm::StringRef output);
// Returns the innermost pass in a stock tool's stack dump, or an empty string if there is none.
std::string extractCrashedPass(llvm::StringRef output);
// Returns "PASS: MESSAGE", which is equal for all crashes that are caused by the same bug.
std::string computeCrashId(llvm::StringRef output);

}  // namespace waitfuzz
