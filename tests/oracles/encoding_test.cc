#include "oracles/encoding.h"

#include <random>

#include <gtest/gtest.h>

namespace waitfuzz {
namespace {

using enum Counter;

const Family& getGpuFamily(std::string_view gpu) { return *findTarget(gpu)->family; }

unsigned packImmediate(std::string_view gpu, std::string_view mnemonic, const Wait& wait) {
  return packWait(*getGpuFamily(gpu).findFormat(mnemonic), wait).immediate;
}

TEST(Encoding, PacksGfx942Immediates) {
  EXPECT_EQ(packImmediate("gfx942", "s_waitcnt", {}), 53119);
  EXPECT_EQ(packImmediate("gfx942", "s_waitcnt", {{Vm, 0}}), 3952);
  EXPECT_EQ(packImmediate("gfx942", "s_waitcnt", {{Exp, 0}}), 53007);
  EXPECT_EQ(packImmediate("gfx942", "s_waitcnt", {{Lgkm, 0}}), 49279);
}

TEST(Encoding, FieldLayoutDependsOnGeneration) {
  const Wait wait = {{Vm, 17}, {Exp, 2}, {Lgkm, 5}};
  EXPECT_EQ(packImmediate("gfx803", "s_waitcnt", wait), 0x052f);
  EXPECT_EQ(packImmediate("gfx900", "s_waitcnt", wait), 0x4521);
  EXPECT_EQ(packImmediate("gfx1030", "s_waitcnt", {{Lgkm, 33}}), 0xe17f);
  EXPECT_EQ(packImmediate("gfx1100", "s_waitcnt", wait), 0x4452);
  EXPECT_EQ(packImmediate("gfx1200", "s_wait_storecnt_dscnt", {{Store, 3}, {Ds, 1}}), 0x0301);
  EXPECT_EQ(packImmediate("gfx1200", "s_wait_alu", {{VmVsrc, 0}}), 0xff83);
}

TEST(Encoding, CounterWidthDependsOnFamily) {
  EXPECT_EQ(getGpuFamily("gfx600").getWidth(Vm), 4);
  EXPECT_EQ(getGpuFamily("gfx90a").getWidth(Vm), 6);
  EXPECT_EQ(getGpuFamily("gfx950").getWidth(Lgkm), 4);
  EXPECT_EQ(getGpuFamily("gfx1010").getWidth(Lgkm), 6);
  EXPECT_EQ(getGpuFamily("gfx1201").getWidth(Km), 5);
  EXPECT_EQ(getGpuFamily("gfx1201").getWidth(Bvh), 3);
  EXPECT_EQ(getGpuFamily("gfx1251").getWidth(Tensor), 6);
  EXPECT_FALSE(getGpuFamily("gfx1250").hasCounter(Exp));
  EXPECT_FALSE(getGpuFamily("gfx942").hasCounter(Vs));
}

TEST(Encoding, OmitsUnsupportedCountersAndOversizedBounds) {
  EXPECT_TRUE(encodeWait(getGpuFamily("gfx942"), {{Vs, 0}, {Vm, 63}, {Lgkm, 1 << 20}}).empty());
  EXPECT_EQ(toAssembly(getGpuFamily("gfx803"), {{Vm, 15}, {Lgkm, 14}}), "s_waitcnt lgkmcnt(14)");
}

TEST(Encoding, CombinedWaitIsUsedOnlyForBothCounters) {
  const Family& family = getGpuFamily("gfx1200");
  EXPECT_EQ(toAssembly(family, {{Load, 1}}), "s_wait_loadcnt 0x1");
  EXPECT_EQ(toAssembly(family, {{Load, 1}, {Store, 2}, {Ds, 3}}),
            "s_wait_loadcnt_dscnt 0x103; s_wait_storecnt 0x2");
}

TEST(Encoding, HighBitsOfASplitWaitAreIgnored) {
  const Family& family = getGpuFamily("gfx1200");
  EXPECT_EQ(decodeWait(family, {family.findFormat("s_wait_loadcnt"), 0x40}), (Wait{{Load, 0}}));
}

TEST(Encoding, LegacyWaitOnGfx12DrainsAllCounters) {
  const Family& family = getGpuFamily("gfx1200");
  EXPECT_EQ(decodeWait(family, {family.findFormat("s_waitcnt"), 0xffff})[Store], 0);
}

class EncodingProperty : public testing::TestWithParam<unsigned> {};

TEST_P(EncodingProperty, RoundTripsAndCommutesWithCombining) {
  std::mt19937 random(GetParam());
  const auto generate_wait = [&] {
    Wait wait;
    for (Counter counter : kCounters) {
      if (random() % 3 == 0) wait.tightenBound(counter, random() % (2U << random() % 8));
    }
    return wait;
  };
  for (const Family& family : getFamilies()) {
    for (int i = 0; i < 1000; ++i) {
      const Wait a = generate_wait();
      const Wait b = generate_wait();
      Wait combined;
      for (const Wait& wait : {a, b}) {
        Wait decoded;
        for (WaitInstruction instruction : encodeWait(family, wait))
          decoded.combineWith(decodeWait(family, instruction));
        ASSERT_EQ(decoded, clampWait(family, wait)) << family.getName() << " " << toString(wait);
        combined.combineWith(decoded);
      }
      ASSERT_EQ(combined, clampWait(family, Wait(a).combineWith(b)));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Seeded, EncodingProperty, testing::Values(1));

}  // namespace
}  // namespace waitfuzz
