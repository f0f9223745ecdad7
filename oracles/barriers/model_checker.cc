#include "oracles/barriers/model_checker.h"

#include <algorithm>
#include <array>
#include <bit>
#include <deque>
#include <format>
#include <optional>
#include <unordered_set>

namespace waitfuzz {
namespace {

constexpr size_t kMaxWaves = 32;
constexpr int32_t kNamedBarrierCount = 16;

// A barrier event, with the LDS slots that may have a pending access immediately before it.
struct Stage {
  BarrierEvent event;  // Kind::End in the last stage.
  uint32_t line;
  uint32_t reads;
  uint32_t writes;

  bool operator==(const Stage&) const = default;
};

std::vector<Stage> computeStages(const std::vector<WaveOperation>& operations) {
  std::vector<Stage> stages;
  std::deque<WaveOperation> pending_accesses;
  Stage current_stage{};
  const auto record_access = [&](const WaveOperation& access) {
    if (access.operand >= 0)
      (access.kind == WaveOperation::Kind::Write ? current_stage.writes : current_stage.reads) |=
          1U << access.operand;
  };
  const auto end_stage = [&](BarrierEvent event, uint32_t line) {
    stages.push_back({event, line, current_stage.reads, current_stage.writes});
    current_stage = {};
    std::ranges::for_each(pending_accesses, record_access);
  };
  for (const WaveOperation& operation : operations) {
    if (operation.kind == WaveOperation::Kind::Retire) {
      while (std::ssize(pending_accesses) > operation.operand) pending_accesses.pop_front();
    } else if (operation.kind != WaveOperation::Kind::Barrier) {
      record_access(pending_accesses.emplace_back(operation));
    } else if (operation.event.kind == Kind::Barrier) {  // BAR-MONO
      end_stage({Kind::BarrierSignal, kWorkgroupBarrierId}, operation.line);
      end_stage({Kind::BarrierWait, kWorkgroupBarrierId}, operation.line);
    } else {
      end_stage(operation.event, operation.line);
    }
  }
  end_stage({Kind::End}, operations.empty() ? 0 : operations.back().line);
  return stages;
}

enum CompletionFlag : uint8_t { kWorkgroupDone = 1, kNamedDone = 2, kClusterDone = 4 };

struct Wave {
  uint16_t next_stage = 0;
  uint8_t flags = 0;
  uint8_t joined_barrier = 0;

  auto operator<=>(const Wave&) const = default;
};

struct Barrier {
  uint8_t member_count = 0;
  uint8_t signal_count = 0;
};

struct State {
  std::array<Wave, kMaxWaves> waves{};
  std::array<Barrier, kNamedBarrierCount + 1> barriers{};  // The workgroup's, then the named ones.
  uint16_t initialized_mask = 0;
};

class BarrierModelChecker {
 public:
  explicit BarrierModelChecker(const Protocol& protocol) {
    for (const std::vector<WaveOperation>& operations : protocol) {
      stages_.push_back(computeStages(operations));
      symmetry_classes_.push_back(std::ranges::find(stages_, stages_.back()) - stages_.begin());
    }
  }

  ProtocolResult exploreStates(size_t max_states) {
    if (isTriviallySafe()) return {};
    const bool is_within_limits =
        stages_.size() <= kMaxWaves &&
        std::ranges::all_of(stages_, [](const auto& s) { return s.size() < UINT16_MAX; });
    if (!is_within_limits) return std::unexpected(StateLimitExceeded());
    State start;
    start.barriers[0].member_count = stages_.size();
    // Depth-first search, so that only the states of the current schedule are stored in full.
    struct Frame {
      State state;
      size_t next_wave;
      bool has_successor;
    };
    std::vector<Frame> stack = {{start, 0, false}};
    if (auto race = findRace(start)) return *race;
    while (!stack.empty()) {
      if (visited_.size() > max_states) return std::unexpected(StateLimitExceeded());
      Frame& frame = stack.back();
      if (frame.next_wave == stages_.size()) {
        if (auto hang = frame.has_successor ? std::nullopt : findHang(frame.state)) return *hang;
        stack.pop_back();
        if (!schedule_.empty()) schedule_.pop_back();
        continue;
      }
      const size_t w = frame.next_wave++;
      if (!canAdvance(frame.state, w)) continue;
      frame.has_successor = true;
      State next_state = frame.state;
      const Stage& stage = stages_[w][next_state.waves[w].next_stage++];
      schedule_.emplace_back(w, &stage);
      if (const char* message = applyEvent(next_state, w, stage.event))
        return makeFailure(Rule::BarUb, message, stage.line);
      if (!visited_.insert(hashState(next_state)).second) {
        schedule_.pop_back();
        continue;
      }
      if (auto race = findRace(next_state)) return *race;
      stack.push_back({next_state, 0, false});
    }
    return {};
  }

 private:
  // Fast path for most kernels: no LDS slot is written, and each wave only alternates between
  // signalling the workgroup barrier and waiting for it. That is safe in any interleaving, and a
  // long loop of it has many states.
  bool isTriviallySafe() const {
    return std::ranges::all_of(stages_, [](const std::vector<Stage>& stages) {
      for (size_t i = 0; i + 1 < stages.size(); ++i) {
        const BarrierEvent event = stages[i].event;
        if (event.kind != (i % 2 == 0 ? Kind::BarrierSignal : Kind::BarrierWait) ||
            event.id != kWorkgroupBarrierId || stages[i].writes != 0)
          return false;
      }
      return stages.size() % 2 == 1 && stages.back().writes == 0;
    });
  }

  const Stage* getCurrentStage(const State& state, size_t w) const {
    return state.waves[w].next_stage < stages_[w].size() ? &stages_[w][state.waves[w].next_stage]
                                                         : nullptr;
  }

  static CompletionFlag getCompletionFlag(int32_t id) {
    return id >= 0 ? kNamedDone : (id == kClusterBarrierId ? kClusterDone : kWorkgroupDone);
  }

  bool canAdvance(const State& state, size_t w) const {
    const Stage* stage = getCurrentStage(state, w);
    if (stage == nullptr || stage->event.kind != Kind::BarrierWait) return stage != nullptr;
    const Wave wave = state.waves[w];
    return (wave.flags & getCompletionFlag(stage->event.id)) != 0 ||
           (stage->event.id >= 0 && wave.joined_barrier == 0);
  }

  // BAR-STATE
  void completeBarrierIfReady(State& state, size_t index) const {
    Barrier& barrier = state.barriers[index];
    if (barrier.signal_count == 0 || barrier.signal_count < barrier.member_count) return;
    barrier.signal_count = 0;
    for (size_t w = 0; w < stages_.size(); ++w) {
      Wave& wave = state.waves[w];
      if (getCurrentStage(state, w) != nullptr && (index == 0 || wave.joined_barrier == index))
        wave.flags |= index == 0 ? kWorkgroupDone : kNamedDone;
    }
  }

  // Applies `event` to `state`. Returns a message if the behaviour is undefined, and otherwise
  // null.
  const char* applyEvent(State& state, size_t w, BarrierEvent event) const {
    Wave& wave = state.waves[w];
    const bool is_named = event.id > 0 && event.id <= kNamedBarrierCount;
    const size_t index = is_named ? event.id : 0;
    const auto is_initialized = [&](size_t barrier_index) {
      return (state.initialized_mask >> (barrier_index - 1) & 1) != 0;
    };
    switch (event.kind) {
      case Kind::End:  // BAR-EXIT
        wave.flags = wave.joined_barrier = 0;
        --state.barriers[0].member_count;
        completeBarrierIfReady(state, 0);
        return nullptr;
      case Kind::BarrierWait:  // BAR-WAITID
        wave.flags &= ~getCompletionFlag(event.id);
        return event.id >= 0 && wave.joined_barrier == 0
                   ? "a wave waits on a named barrier without having joined one"
                   : nullptr;
      case Kind::BarrierInit:  // BAR-INIT
        if (!is_named) return nullptr;
        state.barriers[index] = {
            event.member_count != 0 ? event.member_count : state.barriers[index].member_count, 0};
        state.initialized_mask |= 1U << (index - 1);
        return nullptr;
      case Kind::BarrierJoin:  // BAR-JOIN
        wave.joined_barrier = index;
        return nullptr;
      case Kind::BarrierLeave: {  // BAR-LEAVE
        const size_t joined_barrier = std::exchange(wave.joined_barrier, 0);
        if (joined_barrier == 0) return "a wave leaves a barrier without having joined one";
        if (!is_initialized(joined_barrier)) return "a barrier is used before it is initialized";
        if (state.barriers[joined_barrier].member_count-- == 0)
          return "more waves leave a barrier than it has members";
        completeBarrierIfReady(state, joined_barrier);
        return nullptr;
      }
      case Kind::BarrierSignal:
      case Kind::BarrierSignalIsFirst:
        break;
      default:  // BAR-WAKEUP, BAR-GET
        return nullptr;
    }
    if (event.id == kClusterBarrierId) {  // BAR-CLUSTER
      for (size_t other_wave = 0; other_wave < stages_.size(); ++other_wave)
        state.waves[other_wave].flags |=
            getCurrentStage(state, other_wave) != nullptr ? kClusterDone : 0;
    }
    if (!is_named && event.id != kWorkgroupBarrierId) return nullptr;  // BAR-IDS
    if (is_named && event.member_count != 0) {                         // BAR-SIGVAR
      if (event.member_count <= state.barriers[index].signal_count)
        return "a member count is set no higher than the signal count";
      state.barriers[index].member_count = event.member_count;
      state.initialized_mask |= 1U << (index - 1);
    }
    if (is_named && !is_initialized(index)) return "a barrier is used before it is initialized";
    ++state.barriers[index].signal_count;
    completeBarrierIfReady(state, index);
    return nullptr;
  }

  // Returns a 128-bit hash of `state`. The waves' hashes are summed, so it is invariant under
  // permutations of symmetric waves.
  std::pair<uint64_t, uint64_t> hashState(const State& state) const {
    const auto mix_bits = [](uint64_t x) {
      x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
      x = (x ^ x >> 27) * 0x94d049bb133111eb;
      return x ^ x >> 31;
    };
    std::pair<uint64_t, uint64_t> key;
    const auto add_component = [&](uint64_t component) {
      key.first += mix_bits(component + 0x9e3779b97f4a7c15);
      key.second += mix_bits(~component);
    };
    for (size_t w = 0; w < stages_.size(); ++w)
      add_component(uint64_t{symmetry_classes_[w]} << 32 | std::bit_cast<uint32_t>(state.waves[w]));
    for (size_t b = 0; b < state.barriers.size(); ++b) {
      if (const auto bits = std::bit_cast<uint16_t>(state.barriers[b]); bits != 0)
        add_component((kMaxWaves + 1 + b) << 32 | bits);
    }
    add_component(kMaxWaves << 32 | state.initialized_mask);
    return key;
  }

  std::optional<ProtocolViolation> findRace(const State& state) const {
    for (size_t w = 0; w < stages_.size(); ++w) {
      const Stage* writer = getCurrentStage(state, w);
      for (size_t r = 0; writer != nullptr && writer->writes != 0 && r < stages_.size(); ++r) {
        const Stage* reader = getCurrentStage(state, r);
        if (r == w || reader == nullptr || (reader->reads & writer->writes) == 0) continue;
        return makeFailure(Rule::MmLdsbar,
                           std::format("wave {} may read LDS while wave {} writes it", r, w),
                           writer->line);
      }
    }
    return std::nullopt;
  }

  std::optional<ProtocolViolation> findHang(const State& state) const {
    for (size_t w = 0; w < stages_.size(); ++w) {
      const Stage* stage = getCurrentStage(state, w);
      if (stage == nullptr) continue;
      return makeFailure(
          Rule::BarHang,
          std::format("wave {} waits here for ever: too few signals come, or a member has "
                      "ended without leaving",
                      w),
          stage->line);
    }
    return std::nullopt;
  }

  ProtocolViolation makeFailure(Rule rule, std::string message, uint32_t line) const {
    ProtocolViolation violation{rule, std::move(message), line};
    for (const auto& [w, stage] : schedule_) {
      violation.schedule.append(4 * w, ' ').append(std::format("wave {}: ", w));
      violation.schedule.append(stage->event.kind == Kind::End ? "ends" : toString(stage->event))
          .append("\n");
    }
    return violation;
  }

  struct KeyHash {
    size_t operator()(const std::pair<uint64_t, uint64_t>& key) const noexcept { return key.first; }
  };

  std::vector<std::vector<Stage>> stages_;
  std::vector<uint32_t> symmetry_classes_;  // For each wave, the first wave with the same stages.
  std::unordered_set<std::pair<uint64_t, uint64_t>, KeyHash> visited_;
  std::vector<std::pair<size_t, const Stage*>> schedule_;
};

}  // namespace

ProtocolResult exploreProtocol(const Protocol& protocol, size_t max_states) {
  return BarrierModelChecker(protocol).exploreStates(max_states);
}

}  // namespace waitfuzz
