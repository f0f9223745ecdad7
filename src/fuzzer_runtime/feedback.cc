#include "src/fuzzer_runtime/feedback.h"

#include <array>
#include <cstdlib>

// Only AFL++'s runtime defines these symbols. They are weak, so this file links with either engine.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::weak]] uint8_t* __afl_area_ptr;
extern "C" [[gnu::weak]] uint32_t __afl_map_size;
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace waitfuzz {
namespace {

[[gnu::used,
  gnu::section("__libfuzzer_extra_counters")]] std::array<uint8_t, 1 << 15> feature_counters;

}  // namespace

bool isUnderAfl() { return &__afl_area_ptr != nullptr && std::getenv("__AFL_SHM_ID") != nullptr; }

uint8_t& getFeatureCounter(uint32_t feature) {
  return &__afl_area_ptr != nullptr ? __afl_area_ptr[feature % __afl_map_size]
                                    : feature_counters[feature % feature_counters.size()];
}

}  // namespace waitfuzz
