#include "oracles/barriers/event_order.h"

#include <algorithm>
#include <format>
#include <functional>
#include <map>
#include <utility>

#include "oracles/analysis/dataflow.h"
#include "oracles/analysis/path_search.h"

namespace waitfuzz {
namespace {

bool hasNamedBarrierId(BarrierEvent event) {
  return event.id > 0 && event.kind != Kind::BarrierWait;
}

class BarrierEventMatcher {
 public:
  BarrierEventMatcher(const Function& function, BarrierOrder& order)
      : function_(function), order_(order) {}

  // The search state is the number of `events` that the path has performed.
  void matchRegion(size_t region_index, std::span<const BarrierEvent> events,
                   std::span<const ProgramPoint> starts) {
    const auto transfer = [&](size_t& event_count, uint32_t index) {
      const Instruction& instruction = function_.instructions[index];
      const bool is_complete = event_count == events.size();
      if (instruction.kind == Kind::Sleep || instruction.kind == Kind::End)
        return is_complete ? SearchAction::Prune : SearchAction::Match;
      if (!isBarrier(instruction.kind)) return SearchAction::Continue;
      if (is_complete || !matchEvent(events[event_count], instruction)) return SearchAction::Match;
      order_.matches.push_back({region_index, event_count++, index});
      return SearchAction::Continue;
    };
    PathSearch(function_, Forward(), starts, size_t{0})
        .forEachMatch(transfer, std::equal_to(), [&](size_t event_count, uint32_t index) {
          order_.mismatches.push_back({region_index, event_count, index});
          return false;
        });
  }

 private:
  // The compiler assigns the ids of named barriers. The mapping from source ids must be one-to-one.
  bool matchEvent(BarrierEvent expected, const Instruction& instruction) {
    if (!matchesBarrierEvent(expected, instruction)) return false;
    if (!hasNamedBarrierId(expected) || instruction.hasFlag(kIdInM0)) return true;
    const int32_t id = instruction.immediate;
    return machine_ids_.try_emplace(expected.id, id).first->second == id &&
           source_ids_.try_emplace(id, expected.id).first->second == expected.id;
  }

  const Function& function_;
  BarrierOrder& order_;
  std::map<int32_t, int32_t> machine_ids_;
  std::map<int32_t, int32_t> source_ids_;
};

// Each bit is set if its condition holds on at least one path to an instruction.
enum BarrierState : uint8_t { kSignalled = 1, kJoined = 2 };

uint8_t applyBarrierEvent(uint8_t state, const Instruction& instruction) {
  const bool is_signal =
      instruction.kind == Kind::BarrierSignal || instruction.kind == Kind::BarrierSignalIsFirst;
  if (is_signal && instruction.immediate == kWorkgroupBarrierId) return state | kSignalled;
  if (instruction.kind == Kind::BarrierWait && instruction.immediate == kWorkgroupBarrierId)
    return state & ~kSignalled;
  if (instruction.kind == Kind::BarrierJoin) return state | kJoined;
  if (instruction.kind == Kind::BarrierLeave) return state & ~kJoined;
  return instruction.kind == Kind::Call ? kSignalled | kJoined : state;
}

}  // namespace

std::string toString(BarrierEvent event) {
  constexpr std::string_view kNames[] = {
      "s_barrier",       "s_barrier_signal",    "s_barrier_signal_isfirst",
      "s_barrier_wait",  "s_barrier_init",      "s_barrier_join",
      "s_barrier_leave", "s_get_barrier_state", "s_wakeup_barrier"};
  std::string text(kNames[toIndex(event.kind) - toIndex(Kind::Barrier)]);
  if (event.kind != Kind::Barrier && event.kind != Kind::BarrierLeave)
    text += std::format(" {}", event.id);
  return event.member_count == 0 ? text
                                 : std::format("{} with {} members", text, event.member_count);
}

BarrierEvent getBarrierEvent(const Instruction& instruction) {
  return {instruction.kind, instruction.immediate, instruction.member_count};
}

bool matchesBarrierEvent(BarrierEvent event, const Instruction& instruction) {
  if (event.kind != instruction.kind) return false;
  if (instruction.hasFlag(kIdInM0)) return true;
  return event.member_count == instruction.member_count &&
         (hasNamedBarrierId(event) ? instruction.immediate > 0 : event.id == instruction.immediate);
}

bool isNamedBarrierOp(const Instruction& instruction) {
  const Kind kind = instruction.kind;
  return kind == Kind::BarrierInit || kind == Kind::BarrierJoin || kind == Kind::BarrierLeave ||
         (isBarrier(kind) && hasNamedBarrierId(getBarrierEvent(instruction)));
}

std::vector<BarrierEvent> getWorkgroupBarrierEvents(const Family& family) {
  if (!family.hasAllFeatures(kSplitBarrier)) return {{Kind::Barrier, 0}};
  return {{Kind::BarrierSignal, kWorkgroupBarrierId}, {Kind::BarrierWait, kWorkgroupBarrierId}};
}

std::vector<uint32_t> findMarker(const Function& function, int32_t marker) {
  std::vector<uint32_t> indices;
  for (uint32_t i = 0; i < function.instructions.size(); ++i) {
    const Instruction& instruction = function.instructions[i];
    if (instruction.kind == Kind::Sleep && instruction.immediate == marker) indices.push_back(i);
  }
  return indices;
}

BarrierOrder checkBarrierOrder(const Function& function, std::span<const MarkedRegion> regions) {
  BarrierOrder order;
  BarrierEventMatcher matcher(function, order);
  for (size_t region_index = 0; region_index < regions.size(); ++region_index) {
    const MarkedRegion& region = regions[region_index];
    std::vector<ProgramPoint> starts;
    if (region.marker) {
      for (const uint32_t i : findMarker(function, *region.marker))
        starts.push_back(getPointAfter(function, i));
    } else if (!function.blocks.empty()) {
      starts.emplace_back();
    }
    if (starts.empty() && !region.events.empty())
      order.mismatches.push_back({region_index, 0, std::nullopt});
    matcher.matchRegion(region_index, region.events, starts);
  }
  return order;
}

std::vector<Hazard> findBarrierHazards(const Function& function) {
  std::vector<Hazard> hazards;
  if (!function.family->hasAllFeatures(kSplitBarrier) || function.blocks.empty() ||
      !function.unchecked_reason.empty())
    return hazards;
  const bool may_initialize =
      std::ranges::any_of(function.instructions, [](const Instruction& instruction) {
        return instruction.kind == Kind::Call || instruction.kind == Kind::BarrierInit ||
               instruction.member_count != 0 || instruction.hasFlag(kIdInM0);
      });
  const auto transfer = [&](uint8_t& state, uint32_t block_index) {
    const Block& block = function.blocks[block_index];
    for (uint32_t i = block.begin; i < block.end; ++i)
      state = applyBarrierEvent(state, function.instructions[i]);
  };
  const auto entry_states = solveForward(function, uint8_t{0}, transfer, joinByUnion<uint8_t>);
  for (size_t block_index = 0; block_index < entry_states.size(); ++block_index) {
    uint8_t state = entry_states[block_index].value_or(kSignalled | kJoined);
    for (uint32_t i = function.blocks[block_index].begin; i < function.blocks[block_index].end;
         ++i) {
      const Instruction& instruction = function.instructions[i];
      const auto add_hazard = [&](Rule rule, std::string_view message,
                                  std::string_view suggested_fix) {
        hazards.push_back({.rule = rule,
                           .consumer = i,
                           .producer = i,
                           .message = message,
                           .suggested_fix = suggested_fix,
                           .path = {i}});
      };
      const bool is_wait = instruction.kind == Kind::BarrierWait;
      if (is_wait && instruction.immediate == kWorkgroupBarrierId && (state & kSignalled) == 0) {
        add_hazard(Rule::BarHang,
                   "the wave waits on the workgroup barrier, and has not signalled it on any path",
                   "s_barrier_signal -1");
      } else if (((is_wait && instruction.immediate > 0) ||
                  instruction.kind == Kind::BarrierLeave) &&
                 (state & kJoined) == 0) {
        add_hazard(Rule::BarUb, "the wave has not joined a named barrier on any path",
                   "s_barrier_join");
      } else if (instruction.kind == Kind::BarrierSignal && instruction.immediate > 0 &&
                 !may_initialize) {
        add_hazard(Rule::BarUb, "this signals a named barrier that nothing initializes",
                   "s_barrier_init");
      }
      state = applyBarrierEvent(state, instruction);
    }
  }
  return hazards;
}

}  // namespace waitfuzz
