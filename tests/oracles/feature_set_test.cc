#include "oracles/feature_set.h"

#include <gtest/gtest.h>

#include "oracles/function.h"

namespace waitfuzz {
namespace {

TEST(FeatureSet, MatchesWholeNames) {
  const FeatureSet features{"+xnack-support,-cumode", "+tgsplit"};
  EXPECT_FALSE(features.isEnabled("xnack") || features.isDisabled("xnack"));
  EXPECT_TRUE(features.isDisabled("cumode"));
  EXPECT_TRUE(features.isEnabled("tgsplit"));
}

TEST(FeatureSet, KeepsTheLastSetting) {
  for (unsigned settings = 0; settings < 32; ++settings) {
    std::string lists[2];
    for (unsigned index = 0; index < 5; ++index)
      lists[index / 3] += (settings >> index & 1) != 0 ? "+xnack,-other," : "-xnack,+other,";
    const bool expected = settings >> 4 != 0;
    EXPECT_EQ((FeatureSet{lists[0], lists[1]}.isEnabled("xnack")), expected);
    EXPECT_EQ(computeModes(*findTarget("gfx90a"), lists[0] + lists[1]).xnack, expected);
  }
}

}  // namespace
}  // namespace waitfuzz
