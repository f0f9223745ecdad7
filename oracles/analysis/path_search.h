// Breadth-first search for execution paths, with a state that each instruction updates.
//
// `transfer(State&, instruction_index)` returns a SearchAction. A backward search that reaches the
// start of the function also calls it with kCaller.
//
// `subsumes(a, b)` is true if a search in state `a` finds every match that one in state `b` does. A
// block is entered again only in a state that no earlier entry subsumes, so the search terminates
// if there are finitely many states.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "oracles/analysis/control_flow.h"
#include "oracles/function.h"

namespace waitfuzz {

enum class SearchAction : uint8_t {
  Continue,
  Prune,  // No match lies beyond this instruction.
  Match,
};

// The search follows successor edges.
struct Forward {
  static constexpr bool kIsForward = true;

  template <typename Callback>
  void forEachNeighbor(const Function& function, uint32_t block_index, Callback callback) const {
    std::ranges::for_each(function.blocks[block_index].successors, callback);
  }
};

// The search follows predecessor edges.
struct Backward {
  static constexpr bool kIsForward = false;

  const Predecessors& predecessors;
  bool follows_back_edges = true;

  template <typename Callback>
  void forEachNeighbor(const Function&, uint32_t block_index, Callback callback) const {
    for (const Predecessors::Edge& edge : predecessors.getEdges(block_index)) {
      if (follows_back_edges || !edge.is_back_edge) callback(edge.from);
    }
  }
};

template <typename Direction, typename State>
class PathSearch {
 public:
  PathSearch(const Function& function, Direction direction, std::span<const ProgramPoint> starts,
             const State& initial_state)
      : function_(function), direction_(direction) {
    for (const ProgramPoint start : starts) visits_.push_back({start, initial_state, kNoParent});
  }

  // Calls `on_match(state, instruction_index)` at each match, until that returns false.
  template <typename Transfer, typename Subsumes, typename OnMatch>
  void forEachMatch(Transfer transfer, Subsumes subsumes, OnMatch on_match) {
    std::unordered_map<uint32_t, std::vector<State>> entry_states;
    for (visit_index_ = 0; visit_index_ < visits_.size(); ++visit_index_) {
      const uint32_t block_index = visits_[visit_index_].start.block;
      const Block& block = function_.blocks[block_index];
      State state = visits_[visit_index_].state;
      SearchAction action = SearchAction::Continue;
      bool is_finished = false;
      const auto process_instruction = [&](uint32_t index) {
        action = transfer(state, index);
        is_finished = action == SearchAction::Match && !on_match(std::as_const(state), index);
        return !is_finished && action != SearchAction::Prune;
      };
      bool is_open = true;
      position_ = visits_[visit_index_].start.position;
      while (is_open && position_ != getExitPosition(block))
        is_open = process_instruction(Direction::kIsForward ? position_++ : --position_);
      if (is_open && !Direction::kIsForward && block_index == 0)
        is_open = process_instruction(kCaller);
      if (is_finished) return;
      if (!is_open) continue;

      direction_.forEachNeighbor(function_, block_index, [&](uint32_t neighbor_index) {
        std::vector<State>& states = entry_states[neighbor_index];
        if (std::ranges::any_of(states, [&](const State& old) { return subsumes(old, state); }))
          return;
        std::erase_if(states, [&](const State& old) { return subsumes(state, old); });
        states.push_back(state);
        const Block& neighbor = function_.blocks[neighbor_index];
        const uint32_t position = Direction::kIsForward ? neighbor.begin : neighbor.end;
        visits_.push_back({{neighbor_index, position}, state, visit_index_});
      });
    }
  }

  // During `on_match`: the instructions between the start point and the match, including the match,
  // in execution order. If `origin` is given, the path is cut at its last occurrence before the
  // match.
  Path buildPath(std::optional<uint32_t> origin = std::nullopt) const {
    Path path;
    const auto has_reached_origin = [&] { return path.size() > 1 && path.back() == origin; };
    uint32_t position = position_;
    for (size_t index = visit_index_; !has_reached_origin();) {
      const Visit& visit = visits_[index];
      while (position != visit.start.position && !has_reached_origin())
        path.push_back(Direction::kIsForward ? --position : position++);
      if (visit.parent_index == kNoParent) break;
      index = visit.parent_index;
      position = getExitPosition(function_.blocks[visits_[index].start.block]);
    }
    if (Direction::kIsForward) std::ranges::reverse(path);
    return path;
  }

 private:
  static constexpr size_t kNoParent = SIZE_MAX;

  struct Visit {
    ProgramPoint start;
    State state;
    size_t parent_index;
  };

  static uint32_t getExitPosition(const Block& block) {
    return Direction::kIsForward ? block.end : block.begin;
  }

  const Function& function_;
  Direction direction_;
  std::vector<Visit> visits_;
  size_t visit_index_ = 0;
  uint32_t position_ = 0;
};

struct PathMatch {
  Path path;
  uint32_t instruction_index;  // Or kCaller.
};

// Returns the match that is the fewest blocks away from one of `starts`.
template <typename Direction, typename State, typename Transfer, typename Subsumes>
std::optional<PathMatch> findPath(const Function& function, Direction direction,
                                  std::span<const ProgramPoint> starts, const State& initial_state,
                                  Transfer transfer, Subsumes subsumes) {
  PathSearch search(function, direction, starts, initial_state);
  std::optional<PathMatch> match;
  search.forEachMatch(transfer, subsumes, [&](const State&, uint32_t index) {
    match = {search.buildPath(), index};
    return false;
  });
  return match;
}

}  // namespace waitfuzz
