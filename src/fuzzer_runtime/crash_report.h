// The crash report that a fuzz target prints before it aborts.
#pragma once

#include "src/triage/failing_case.h"

namespace waitfuzz {

// Reduces `input`, which reproduces `finding`, for a few seconds, then prints the finding of the
// reduced input.
void printCrashReport(const FuzzTarget& target, Finding finding, Bytes input, const Target* mcpu,
                      Harness& harness);

// By default LLVM exits on some fatal errors, which AFL++ does not count as a crash.
void abortOnFatalErrors();

}  // namespace waitfuzz
