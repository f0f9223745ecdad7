#include "src/campaign/schedule.h"

#include <algorithm>

namespace waitfuzz {

// Concatenates the targets' weighted intervals, and splits the total into one equal range per job.
std::vector<TimeSlice> computeTimeSlices(std::span<const FuzzTarget* const> targets,
                                         unsigned job_index, unsigned job_count) {
  unsigned total_weight = 0;
  for (const FuzzTarget* target : targets) total_weight += target->weight;
  const unsigned range_begin = job_index * total_weight;
  std::vector<TimeSlice> slices;
  unsigned target_end = 0;
  for (const FuzzTarget* target : targets) {
    if (target_end >= range_begin + total_weight) break;
    target_end += target->weight * job_count;
    if (target_end > range_begin)
      slices.push_back(
          {target, std::min(target_end - range_begin, total_weight) / double(total_weight)});
  }
  return slices;
}

}  // namespace waitfuzz
