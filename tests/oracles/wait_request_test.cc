#include "oracles/wait_request.h"

#include <gtest/gtest.h>

#include "oracles/encoding.h"

namespace waitfuzz {
namespace {

std::string formatRequestedWait(std::string_view gpu, const WaitRequest& request) {
  return toString(computeRequestedWait(*findTarget(gpu)->family, request));
}

std::string formatSummedWait(std::string_view gpu, const WaitRequest& request) {
  return toString(computeSummedWait(*findTarget(gpu)->family, request));
}

TEST(WaitRequest, StoreOperandBoundsStoreCounterOfFamily) {
  const WaitRequest store = {{std::nullopt, 0}};
  EXPECT_EQ(formatRequestedWait("gfx942", store), "vmcnt(0)");
  EXPECT_EQ(formatRequestedWait("gfx1100", store), "vscnt(0)");
  EXPECT_EQ(formatRequestedWait("gfx1200", store), "storecnt(0)");
}

TEST(WaitRequest, SumsOnlyOperandsThatShareCounter) {
  const WaitRequest load_and_store = {{2, 3}};
  EXPECT_EQ(formatRequestedWait("gfx942", load_and_store), "vmcnt(2)");
  EXPECT_EQ(formatSummedWait("gfx942", load_and_store), "vmcnt(5)");
  EXPECT_EQ(formatSummedWait("gfx1030", load_and_store), "vmcnt(2) vscnt(3)");
}

TEST(WaitRequest, NegativeAndOversizedValuesRequireNoWait) {
  EXPECT_EQ(formatRequestedWait("gfx1200", {{-1, 65536, 63}}), "no wait");
  EXPECT_EQ(formatSummedWait("gfx942", {{INT32_MIN, INT32_MIN}}), "no wait");
}

}  // namespace
}  // namespace waitfuzz
