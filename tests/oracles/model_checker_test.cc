#include "oracles/barriers/model_checker.h"

#include <algorithm>
#include <map>
#include <random>
#include <set>

#include <gmock/gmock.h>

namespace waitfuzz {
namespace {

enum Outcome : uint8_t { Safe, Race, Hang, Undefined, TooLarge };
using WaveOperations = std::vector<WaveOperation>;

WaveOperation makeEvent(Kind kind, int32_t id = 0, uint8_t member_count = 0) {
  return {.event = {kind, id, member_count}};
}
WaveOperation makeSignal(int32_t id = -1) { return makeEvent(Kind::BarrierSignal, id); }
WaveOperation makeWait(int32_t id = -1) { return makeEvent(Kind::BarrierWait, id); }
WaveOperation makeInit(int32_t id, uint8_t member_count) {
  return makeEvent(Kind::BarrierInit, id, member_count);
}
WaveOperation makeJoin(int32_t id) { return makeEvent(Kind::BarrierJoin, id); }
const WaveOperation kBarrier = makeEvent(Kind::Barrier);
const WaveOperation kLeave = makeEvent(Kind::BarrierLeave);
const WaveOperation kWrite = {WaveOperation::Kind::Write};
const WaveOperation kRead = {WaveOperation::Kind::Read};
const WaveOperation kRetire = {WaveOperation::Kind::Retire};

Outcome computeOutcome(const Protocol& protocol, size_t max_states = 2'000'000) {
  const ProtocolResult result = exploreProtocol(protocol, max_states);
  if (!result) return TooLarge;
  if (!*result) return Safe;
  const std::map<Rule, Outcome> outcomes = {
      {Rule::MmLdsbar, Race}, {Rule::BarHang, Hang}, {Rule::BarUb, Undefined}};
  return outcomes.at((*result)->rule);
}

// Wave 0 initializes barrier 1 with `member_count`, and both waves join it.
Protocol makeNamedBarrierProtocol(uint8_t member_count, const WaveOperations& first_wave,
                                  const WaveOperations& second_wave) {
  Protocol protocol = {{makeInit(1, member_count), makeJoin(1), kBarrier}, {makeJoin(1), kBarrier}};
  protocol[0].insert(protocol[0].end(), first_wave.begin(), first_wave.end());
  protocol[1].insert(protocol[1].end(), second_wave.begin(), second_wave.end());
  return protocol;
}

TEST(BarrierModelChecker, WriteRacesUnlessRetiredBeforeSignal) {
  const WaveOperations consumer = {makeSignal(), makeWait(), kRead};
  EXPECT_EQ(computeOutcome({{kWrite, kRetire, makeSignal(), makeWait()}, consumer}), Safe);
  EXPECT_EQ(computeOutcome({{kWrite, makeSignal(), kRetire, makeWait()}, consumer}), Race);
  EXPECT_EQ(computeOutcome({{makeSignal(), kWrite, kRetire, makeWait()}, consumer}), Race);
}

TEST(BarrierModelChecker, TerminatedWaveLeavesOnlyWorkgroupBarrier) {
  EXPECT_EQ(computeOutcome({{kBarrier}, {}}), Safe);
  EXPECT_EQ(computeOutcome(makeNamedBarrierProtocol(2, {makeSignal(1), makeWait(1)}, {})), Hang);
  EXPECT_EQ(computeOutcome(makeNamedBarrierProtocol(2, {makeSignal(1), makeWait(1)}, {kLeave})),
            Safe);
}

TEST(BarrierModelChecker, AWakeupReleasesNoWaiter) {
  EXPECT_EQ(
      computeOutcome(makeNamedBarrierProtocol(2, {makeSignal(1), makeWait(1)}, {makeSignal(1)})),
      Safe);
  EXPECT_EQ(computeOutcome(makeNamedBarrierProtocol(2, {makeSignal(1), makeWait(1)},
                                                    {makeEvent(Kind::BarrierWakeup, 1)})),
            Hang);
}

TEST(BarrierModelChecker, AWrongMemberCountHangsOrRaces) {
  const WaveOperations producer = {kWrite, kRetire, makeSignal(1)};
  const WaveOperations consumer = {makeSignal(1), makeWait(1), kRead};
  EXPECT_EQ(computeOutcome(makeNamedBarrierProtocol(2, producer, consumer)), Safe);
  EXPECT_EQ(computeOutcome(makeNamedBarrierProtocol(3, producer, consumer)), Hang);
  EXPECT_EQ(computeOutcome(makeNamedBarrierProtocol(1, producer, consumer)), Race);
}

TEST(BarrierModelChecker, UseBeforeInitIsUndefined) {
  EXPECT_EQ(computeOutcome({{makeInit(1, 2), makeJoin(1), makeSignal(1), makeWait(1)},
                            {makeJoin(1), makeSignal(1)}}),
            Undefined);
}

TEST(BarrierModelChecker, ViolationIncludesSchedule) {
  EXPECT_THAT(
      exploreProtocol(makeNamedBarrierProtocol(3, {makeSignal(1), makeWait(1)}, {makeSignal(1)}))
          .value()
          .value_or(ProtocolViolation{})
          .schedule,
      testing::AllOf(testing::StartsWith("wave 0: "), testing::HasSubstr("    wave 1: ends")));
}

TEST(BarrierModelChecker, AnyNumberOfWorkgroupBarriersIsSafe) {
  Protocol protocol(32, WaveOperations(50'000, kBarrier));
  protocol[0].resize(7);
  EXPECT_EQ(computeOutcome(protocol, 100), Safe);
}

TEST(BarrierModelChecker, EightWavesOnFourBarriersFitStateLimit) {
  Protocol protocol(8);
  for (int32_t wave_index = 0; wave_index < 8; ++wave_index) {
    const int32_t id = 1 + wave_index / 2;
    if (wave_index % 2 == 0) protocol[wave_index].push_back(makeInit(id, 2));
    protocol[wave_index].insert(protocol[wave_index].end(),
                                {makeJoin(id), kBarrier, makeSignal(id), makeWait(id),
                                 makeSignal(id), makeWait(id), kBarrier});
  }
  EXPECT_EQ(computeOutcome(protocol), Safe);
  EXPECT_EQ(computeOutcome(protocol, 100), TooLarge);
}

// Runs each schedule to completion, without merging states. Barrier 0 is the workgroup barrier.
struct BruteForceChecker {
  struct Wave {
    size_t next_index = 0;
    bool ended = false;
    int32_t joined_barrier = 0;
    std::set<bool> completed;  // true: named, false: workgroup.
  };
  const Protocol* protocol;
  std::vector<Wave> waves;
  std::map<int32_t, int> member_counts;
  std::map<int32_t, int> signal_counts;

  void tryCompleteBarrier(int32_t id) {
    if (signal_counts[id] == 0 || signal_counts[id] < member_counts[id]) return;
    signal_counts[id] = 0;
    for (Wave& wave : waves) {
      if (id == 0 || wave.joined_barrier == id) wave.completed.insert(id != 0);
    }
  }

  // Returns false if the wave is blocked.
  bool stepWave(size_t wave_index) {
    Wave& wave = waves[wave_index];
    if (wave.next_index == (*protocol)[wave_index].size()) {
      wave.ended = true;
      --member_counts[0];
      tryCompleteBarrier(0);
      return true;
    }
    const BarrierEvent event = (*protocol)[wave_index][wave.next_index++].event;
    if (event.kind == Kind::BarrierWait) return wave.completed.erase(event.id > 0) != 0;
    if (event.kind == Kind::BarrierInit) member_counts[event.id] = event.member_count;
    if (event.kind == Kind::BarrierJoin) wave.joined_barrier = event.id;
    if (event.kind == Kind::BarrierSignal) {
      ++signal_counts[std::max(event.id, 0)];
      tryCompleteBarrier(std::max(event.id, 0));
    }
    return true;
  }

  bool canHang() const {
    bool made_progress = false;
    for (size_t wave_index = 0; wave_index < waves.size(); ++wave_index) {
      BruteForceChecker next_state = *this;
      if (waves[wave_index].ended || !next_state.stepWave(wave_index)) continue;
      if (next_state.canHang()) return true;
      made_progress = true;
    }
    return !made_progress && !std::ranges::all_of(waves, &Wave::ended);
  }
};

TEST(BarrierModelChecker, AgreesWithBruteForce) {
  std::map<bool, int> outcome_counts;
  for (unsigned seed = 0; seed < 600; ++seed) {
    std::mt19937 random(seed);
    const bool is_named = seed % 2 != 0;
    Protocol suffixes(is_named ? 2 : 2 + random() % 2);
    for (WaveOperations& operations : suffixes) {
      for (size_t n = random() % (suffixes.size() == 2 ? 5 : 3); n > 0; --n) {
        const int32_t id = is_named && random() % 3 != 0 ? 1 : -1;
        operations.push_back(random() % 3 != 0 ? makeSignal(id) : makeWait(id));
      }
    }
    if (random() % 3 == 0) suffixes.back() = suffixes.front();
    Protocol protocol = suffixes;
    const uint8_t member_count = 1 + random() % 3;
    for (size_t wave_index = 0; is_named && wave_index < 2; ++wave_index) {
      protocol[wave_index].insert(protocol[wave_index].begin(),
                                  {wave_index == 0 ? makeInit(1, member_count) : makeJoin(1),
                                   makeJoin(1), makeSignal(), makeWait()});
    }
    const BruteForceChecker initial_state{&protocol,
                                          std::vector<BruteForceChecker::Wave>(protocol.size()),
                                          {{0, static_cast<int>(protocol.size())}}};
    const bool can_hang = initial_state.canHang();
    EXPECT_EQ(computeOutcome(protocol), can_hang ? Hang : Safe) << "seed " << seed;
    ++outcome_counts[can_hang];
  }
  EXPECT_GT(std::min(outcome_counts[false], outcome_counts[true]), 100);
}

}  // namespace
}  // namespace waitfuzz
