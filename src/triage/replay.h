// Replays a stored finding's program on the compiler under test and on other compilers.
#pragma once

#include <vector>

#include "src/report/signature.h"
#include "src/triage/stored_finding.h"

namespace waitfuzz {

struct ReplayResult {
  enum class Outcome : uint8_t {
    Reproduces,
    Fixed,
    // The program uses a feature that its GPU lacks, so the finding is invalid.
    Invalid,
    // The compiler does not support the GPU or a construct, or fails in another way. Whether the
    // bug is fixed is unknown.
    Unchecked,
  };

  Outcome outcome;
  // The signature computed by this replay. An earlier release may have stored a more general one.
  Signature signature;
};

// Replays `stored_finding` with the compiler under test, in a child process.
ReplayResult replayStoredFinding(const StoredFinding& stored_finding);

// Returns whether the stock tools reproduce `stored_finding`.
bool isConfirmed(const StoredFinding& stored_finding);

// Sets `in_baseline` and `is_regression`. Both are false if there is no baseline compiler.
void compareWithBaseline(StoredFinding& stored_finding);

// Returns one result for each configured compiler. `is_confirmed` is the result of the compiler
// under test, which is not run again.
std::vector<CompilerResult> collectCompilerResults(const StoredFinding& stored_finding,
                                                   bool is_confirmed);

}  // namespace waitfuzz
