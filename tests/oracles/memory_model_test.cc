#include "oracles/memory/memory_model.h"

#include <format>
#include <map>

#include <gtest/gtest.h>

#include "oracles/memory/cache_policy.h"

namespace waitfuzz {
namespace {

using enum Scope;

// "RULE wait step/bits ...", or "none".
std::string formatSequence(const std::optional<FenceSequence>& sequence) {
  if (!sequence) return "none";
  std::string text =
      std::format("{}{}{}", getId(sequence->rule), sequence->dispute == Dispute::None ? "" : "?",
                  sequence->queues != 0 ? " wait" : "");
  for (const CacheOperation& step : sequence->cache_operations)
    text += std::format(" {}/{}", step.class_name, step.scope_bits);
  return text;
}

TEST(MemoryModel, IsThatOfTheGenerationOfEachFamily) {
  const std::map<std::string_view, std::string_view> expected_rules = {
      {"gfx6", "MM-9-AG"},     {"gfx7", "MM-9-AG"},      {"gfx8", "MM-9-AG"},
      {"gfx9", "MM-9-AG"},     {"gfx90a", "MM-9-AG"},    {"gfx9.4", "MM-942-AG"},
      {"gfx10.1", "MM-10-AG"}, {"gfx10.3", "MM-10-AG"},  {"gfx11", "MM-10-AG"},
      {"gfx12.0", "MM-12-AG"}, {"gfx12.5", "MM-1250-AG"}};
  std::map<std::string_view, std::string_view> rules;
  for (const Family& family : getFamilies()) {
    if (const std::optional<FenceSequence> sequence = getReleaseSequence(family, Agent, {}))
      rules[family.getName()] = getId(sequence->rule);
  }
  EXPECT_EQ(rules, expected_rules);
}

TEST(MemoryModel, GivesTheDocumentedSequences) {
  struct Expectation {
    const char* mcpu;
    Scope scope;
    WorkgroupMode mode;
    const char* release;
    const char* acquire;
  };
  // The bits are sc0 = 1 and sc1 = 16 on gfx942, and SE = 8, device = 16 and system = 24 on gfx12.
  const Expectation expectations[] = {
      {"gfx900", Workgroup, {}, "MM-9-WG", "MM-9-WG"},
      {"gfx900", System, {}, "MM-9-AG wait", "MM-9-AG wait l1-inv/0"},
      {"gfx90a", Workgroup, {.tg_split = true}, "MM-TGSPLIT wait", "MM-TGSPLIT wait l1-inv/0"},
      {"gfx90a", Agent, {}, "MM-9-AG wait", "MM-9-AG wait l1-inv/0"},
      {"gfx90a", System, {}, "MM-90A-SYS wait buffer-wbl2/0", "MM-90A-SYS wait l2-inv/0 l1-inv/0"},
      {"gfx942", Workgroup, {}, "MM-9-WG", "MM-9-WG"},
      {"gfx942", Workgroup, {.tg_split = true}, "MM-TGSPLIT wait", "MM-TGSPLIT wait buffer-inv/1"},
      {"gfx942", Agent, {}, "MM-942-AG wait buffer-wbl2/16", "MM-942-AG wait buffer-inv/16"},
      {"gfx950", System, {}, "MM-942-AG wait buffer-wbl2/17", "MM-942-AG wait buffer-inv/17"},
      {"gfx1030", Workgroup, {}, "MM-10-WG wait", "MM-10-WG wait gl0-inv/0"},
      {"gfx1030", Workgroup, {.cu_mode = true}, "MM-10-WG? wait", "MM-10-WG"},
      {"gfx1100", System, {}, "MM-10-AG wait", "MM-10-AG wait gl1-inv/0 gl0-inv/0"},
      {"gfx1200", Workgroup, {}, "MM-12-WG wait", "MM-12-WG wait global-inv/8"},
      {"gfx1200", Workgroup, {.cu_mode = true}, "MM-12-WG? wait", "MM-12-WG"},
      {"gfx1200", Agent, {}, "MM-12-AG wait", "MM-12-AG wait global-inv/16"},
      {"gfx1200", System, {}, "MM-12-AG wait global-wb/24", "MM-12-AG wait global-inv/24"},
      {"gfx1250", Workgroup, {}, "MM-1250-WG wait", "MM-1250-WG wait"},
      {"gfx1250", Cluster, {}, "MM-1250-CL wait", "MM-1250-CL wait global-inv/8"},
      {"gfx1250", Agent, {}, "MM-1250-AG wait global-wb/16", "MM-1250-AG wait global-inv/16"},
      {"gfx1250", System, {}, "MM-1250-AG wait global-wb/24", "MM-1250-AG wait global-inv/24"},
  };
  for (const auto& [mcpu, scope, mode, release, acquire] : expectations) {
    const Family& family = *findTarget(mcpu)->family;
    EXPECT_EQ(formatSequence(getReleaseSequence(family, scope, mode)), release) << mcpu;
    EXPECT_EQ(formatSequence(getAcquireSequence(family, scope, mode)), acquire) << mcpu;
  }
}

TEST(CachePolicy, GivesTheDocumentedBitsOfAtomics) {
  struct Expectation {
    const char* mcpu;
    Scope scope;
    WorkgroupMode mode;
    const char* modifiers;  // "load|store|read-modify-write"
  };
  const Expectation expectations[] = {
      {"gfx900", Workgroup, {}, "||"},
      {"gfx900", Agent, {}, "glc||"},
      {"gfx90a", Workgroup, {}, "||"},
      {"gfx90a", Workgroup, {.tg_split = true}, "glc||"},
      {"gfx942", Wave, {}, "||"},
      {"gfx942", Workgroup, {}, "sc0|sc0|"},
      {"gfx942", Workgroup, {.is_single_wave = true}, "||"},
      {"gfx942", Agent, {}, "sc1|sc1|"},
      {"gfx942", System, {}, "sc0 sc1|sc0 sc1|sc1"},
      {"gfx1030", Workgroup, {}, "glc||"},
      {"gfx1030", Workgroup, {.cu_mode = true}, "||"},
      {"gfx1030", Agent, {}, "glc dlc||"},
      {"gfx1100", System, {}, "glc||"},
      {"gfx1200", Workgroup, {}, "scope:SCOPE_SE|scope:SCOPE_SE|scope:SCOPE_SE"},
      {"gfx1200", Workgroup, {.cu_mode = true}, "||"},
      {"gfx1200", Cluster, {}, "scope:SCOPE_DEV|scope:SCOPE_DEV|scope:SCOPE_DEV"},
      {"gfx1250", Workgroup, {}, "||"},
      {"gfx1250", Cluster, {}, "scope:SCOPE_SE|scope:SCOPE_SE|scope:SCOPE_SE"},
      {"gfx1250", System, {}, "scope:SCOPE_SYS|scope:SCOPE_SYS|scope:SCOPE_SYS"},
  };
  for (const auto& [mcpu, scope, mode, modifiers] : expectations) {
    const Family& family = *findTarget(mcpu)->family;
    const auto format_policy = [&](AccessType type) {
      return formatCachePolicy(family, getAtomicCachePolicy(family, type, scope, mode));
    };
    EXPECT_EQ(
        std::format("{}|{}|{}", format_policy(AccessType::Load), format_policy(AccessType::Store),
                    format_policy(AccessType::ReadModifyWrite)),
        modifiers)
        << mcpu;
  }
}

TEST(CachePolicy, OfAWiderScopeSatisfiesEachNarrowerScope) {
  for (const Family& family : getFamilies()) {
    for (const AccessType type :
         {AccessType::Load, AccessType::Store, AccessType::ReadModifyWrite}) {
      int32_t narrower_bits = 0;
      for (const Scope scope : {Workgroup, Cluster, Agent, System}) {
        const int32_t bits = getAtomicCachePolicy(family, type, scope, {});
        EXPECT_TRUE(satisfiesCachePolicy(family, bits, narrower_bits)) << family.getName();
        EXPECT_EQ(satisfiesCachePolicy(family, narrower_bits, bits), bits == narrower_bits)
            << family.getName();
        narrower_bits = bits;
      }
    }
  }
}

TEST(MemoryModel, RequiresNothingWithinOneWave) {
  for (const Family& family : getFamilies()) {
    for (const auto get_sequence : {getReleaseSequence, getAcquireSequence}) {
      EXPECT_FALSE(get_sequence(family, Wave, {})) << family.getName();
      EXPECT_FALSE(get_sequence(family, Workgroup, {.is_single_wave = true})) << family.getName();
      EXPECT_TRUE(get_sequence(family, Agent, {.is_single_wave = true})) << family.getName();
    }
  }
}

}  // namespace
}  // namespace waitfuzz
