// Formats a finding as a compiler diagnostic.
#pragma once

#include <string>

#include "src/fuzz_targets/fuzz_target.h"

namespace waitfuzz {

std::string formatFinding(const Finding& finding, const FuzzTarget& target, const Program& program);

// Returns the shell command that reproduces `finding` with the stock tools. It must be run in the
// finding's directory.
std::string getReproCommand(const Finding& finding, const FuzzTarget& target,
                            const Program& program);

// Like getReproCommand(), but for another machine: tools are named without their paths, and the
// program is read from `file`.
std::string getPortableReproCommand(const Finding& finding, const FuzzTarget& target,
                                    const Program& program, const std::string& file);

// Returns the finding for a compiler that crashed on `program` and printed `output`.
Finding makeCompilerCrashFinding(const Program& program, const std::string& output);

}  // namespace waitfuzz
