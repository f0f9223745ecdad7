#include "oracles/memory/obligation.h"

#include <gmock/gmock.h>

#include "oracles/barriers/event_order.h"
#include "src/generate/machine_program.h"
#include "tests/helpers.h"

namespace waitfuzz {
namespace {

// Checks that at most `bound` LDS operations are pending at the `s_sleep 1` marker.
std::string checkLdsBound(const std::string& assembly, unsigned bound) {
  const Function function = liftSnippet("gfx942", assembly);
  const uint32_t marker_index = findMarker(function, 1).at(0);
  const std::optional<ObligationViolation> violation = findViolation(
      function, Predecessors(function),
      {.point = getPointBefore(function, marker_index),
       .requirement = CounterBound{{{Counter::Lgkm, bound}}, makeQueueSet(Queue::Lds)}});
  if (!violation) return "satisfied";
  return violation->is_loop_carried ? "violated in loop" : "violated";
}

TEST(Obligation, IsSatisfiedWithoutWaitIfPendingCountIsWithinBound) {
  EXPECT_EQ(checkLdsBound("ds_write_b32 v0, v0 | s_sleep 1", 1), "satisfied");
  EXPECT_EQ(checkLdsBound("ds_write_b32 v0, v0 | s_sleep 1", 0), "violated");
}

TEST(Obligation, CountsOperationsIssuedAfterWait) {
  const std::string code =
      "ds_write_b32 v0, v0 | ds_write_b32 v0, v0 | s_waitcnt lgkmcnt(1) | ds_write_b32 v0, v0 |"
      "s_sleep 1";
  EXPECT_EQ(checkLdsBound(code, 2), "satisfied");
  EXPECT_EQ(checkLdsBound(code, 1), "violated");
}

TEST(Obligation, FollowsEveryPath) {
  EXPECT_EQ(checkLdsBound("ds_write_b32 v0, v0 | s_cbranch_scc0 a | s_waitcnt 0 | a: s_sleep 1", 0),
            "violated");
  EXPECT_EQ(checkLdsBound("a: s_sleep 1 | ds_write_b32 v0, v0 | s_cbranch_scc0 a", 3),
            "violated in loop");
  EXPECT_EQ(checkLdsBound("a: s_waitcnt 0 | s_sleep 1 | ds_write_b32 v0, v0 | s_cbranch_scc0 a", 0),
            "satisfied");
}

TEST(Obligation, PrunedSearchMatchesFullSearch) {
  std::mt19937 random = makeRandomGenerator(1);
  std::array<int, 2> outcome_counts{};
  for (int round = 0; round < 500; ++round) {
    const Function function =
        MachineKernel::buildKernel(generateMachineProgram(Input(generateRandomInput(random, 20))))
            ->liftFunction();
    const Predecessors predecessors(function);
    const std::vector<QueueSet> undrained = computeUndrainedQueues(function);
    for (uint32_t i = 0; i < function.instructions.size(); ++i) {
      const Obligation obligation{
          .point = getPointBefore(function, i),
          .requirement =
              RetiredOperations{kCompletionQueues, [](uint32_t index) { return index % 2 != 0; }}};
      const std::optional<ObligationViolation> expected =
          findViolation(function, predecessors, obligation);
      const std::optional<ObligationViolation> actual =
          findViolation(function, predecessors, obligation, undrained);
      ASSERT_EQ(actual.has_value(), expected.has_value());
      ASSERT_TRUE(!expected || actual->needed == expected->needed);
      ++outcome_counts[expected ? 1 : 0];
    }
  }
  EXPECT_THAT(outcome_counts, testing::Each(testing::Gt(1000)));
}

size_t countMismatches(const std::string& assembly) {
  const Function function = liftSnippet("gfx1250", assembly);
  const MarkedRegion regions[] = {{std::nullopt, {}},
                                  {1, getWorkgroupBarrierEvents(*function.family)}};
  return checkBarrierOrder(function, regions).mismatches.size();
}

TEST(BarrierOrder, AcceptsOnlyTheEventsOfTheSource) {
  EXPECT_EQ(countMismatches("s_sleep 1 | s_barrier_signal -1 | s_barrier_wait -1"), 0);
  EXPECT_EQ(countMismatches("s_sleep 1 | s_barrier_wait -1 | s_barrier_signal -1"), 1);
  EXPECT_EQ(countMismatches("s_sleep 1 | s_barrier_signal -3 | s_barrier_wait -1"), 1);
  EXPECT_EQ(countMismatches("s_barrier_signal -1 | s_sleep 1 | s_barrier_wait -1"), 2);
  EXPECT_EQ(countMismatches(
                "s_sleep 1 | s_barrier_signal -1 | s_cbranch_scc0 a | s_barrier_wait -1 | a:"),
            1);
}

}  // namespace
}  // namespace waitfuzz
