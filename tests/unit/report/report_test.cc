#include "src/report/report.h"

#include <gmock/gmock.h>

namespace waitfuzz {
namespace {

TEST(Report, AppendSumsEachCount) {
  Report report{.gpus = {"gfx900"},
                .function_count = 1,
                .instruction_count = 2,
                .suppressed_count = 3,
                .obligation_count = 4};
  report.appendReport({.gpus = {"gfx942"},
                       .function_count = 10,
                       .instruction_count = 20,
                       .suppressed_count = 30,
                       .obligation_count = 40});
  EXPECT_EQ(std::tuple(report.function_count, report.instruction_count, report.suppressed_count,
                       report.obligation_count),
            std::tuple(11, 22, 33, 44));
  EXPECT_THAT(report.gpus, testing::ElementsAre("gfx900", "gfx942"));
}

}  // namespace
}  // namespace waitfuzz
