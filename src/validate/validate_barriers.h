// Validates compiled barrier code against the protocol of its source.
#pragma once

#include <optional>
#include <vector>

#include "oracles/barriers/model_checker.h"
#include "src/obligations/source.h"
#include "src/obligations/wave_interpreter.h"
#include "src/report/finding.h"

namespace waitfuzz {

// Returns the operations of each wave in `code`, on a path through the markers that the wave
// executes in `source`. Returns std::nullopt if no path connects two consecutive markers.
std::optional<Protocol> extractCompiledProtocol(const Function& code, const WaveTraces& source);

// The finding includes the schedule as a note.
Finding makeProtocolFinding(const ProtocolViolation& violation, Document document);

// Finds an operation on a named barrier, if the GPU has no named barriers.
std::optional<Finding> findUnsupportedBarrier(const Function& code);

struct BarrierResult {
  std::vector<Finding> findings;
  std::vector<std::string> unchecked_reasons;
  // The source's own protocol is wrong for every workgroup size. One of `findings` says how.
  bool is_source_invalid = false;
};

// For code with no markers. Checks that each of its barrier events is one of the source's, that it
// has a path for each wave's events, and that the source's protocol is not certainly wrong.
BarrierResult validateBarriers(const SourceFunction& source, const Function& code,
                               bool is_single_wave);

}  // namespace waitfuzz
