// Divides a campaign's time and jobs among its fuzz targets.
#pragma once

#include <span>
#include <vector>

#include "src/fuzz_targets/fuzz_target.h"

namespace waitfuzz {

struct TimeSlice {
  const FuzzTarget* target;
  // The fraction of a round, at most 1, at which the slice ends.
  double end_fraction;
};

// Returns the time slices that job `job_index` of `job_count` runs in each round. Over all jobs,
// each target gets time in proportion to its weight, with the fewest target switches.
std::vector<TimeSlice> computeTimeSlices(std::span<const FuzzTarget* const> targets,
                                         unsigned job_index, unsigned job_count);

}  // namespace waitfuzz
