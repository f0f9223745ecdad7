// Formats a finding as a regression test for LLVM's lit suite.
#pragma once

#include <string>

#include "src/fuzz_targets/fuzz_target.h"
#include "src/report/finding.h"

namespace waitfuzz {

// Returns `program` with RUN and CHECK lines that need only stock tools. The CHECK lines are the
// least strict candidate with which FileCheck rejects `finding.output`.
std::string makeLitTest(const Finding& finding, const FuzzTarget& target, const Program& program);

// Returns "test.ll", "test.mir" or "test.mlir".
std::string getLitTestName(const FuzzTarget& target);

}  // namespace waitfuzz
