// Crash recovery for LLVM's assembler and disassembler, which crash on some malformed input.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"

namespace waitfuzz {

// Applies to the whole process. Until this is called, a crash in runWithCrashRecovery() is fatal.
void enableCrashRecovery();

// Returns false if `callback` crashes or overflows the stack. The objects that it was modifying
// must not be accessed afterwards.
bool runWithCrashRecovery(llvm::function_ref<void()> callback);

}  // namespace waitfuzz
