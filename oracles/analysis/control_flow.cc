#include "oracles/analysis/control_flow.h"

#include <algorithm>
#include <utility>

namespace waitfuzz {
namespace {

// Calls on_edge(from, to, is_back_edge) for each edge, and on_done(block) in postorder.
template <typename OnEdge, typename OnDone>
void walkDepthFirst(const Function& function, OnEdge on_edge, OnDone on_done) {
  if (function.blocks.empty()) return;
  enum class VisitState : uint8_t { Unvisited, OnStack, Done };
  std::vector<VisitState> states(function.blocks.size(), VisitState::Unvisited);
  std::vector<std::pair<uint32_t, size_t>> stack = {{0, 0}};
  states[0] = VisitState::OnStack;
  while (!stack.empty()) {
    auto& [block, successor_index] = stack.back();
    const std::vector<uint32_t>& successors = function.blocks[block].successors;
    if (successor_index == successors.size()) {
      states[block] = VisitState::Done;
      on_done(block);
      stack.pop_back();
      continue;
    }
    const uint32_t to = successors[successor_index++];
    on_edge(block, to, states[to] == VisitState::OnStack);
    if (states[to] == VisitState::Unvisited) {
      states[to] = VisitState::OnStack;
      stack.emplace_back(to, 0);
    }
  }
}

}  // namespace

Predecessors::Predecessors(const Function& function) : edges_(function.blocks.size()) {
  walkDepthFirst(
      function,
      [&](uint32_t from, uint32_t to, bool is_back_edge) {
        edges_[to].push_back({from, is_back_edge});
      },
      [](uint32_t) {});
}

Worklist::Worklist(const Function& function)
    : ranks_(function.blocks.size()), queued_(function.blocks.size()) {
  blocks_.reserve(ranks_.size());
  walkDepthFirst(
      function, [](uint32_t, uint32_t, bool) {},
      [&](uint32_t block) {
        ranks_[block] = blocks_.size();
        blocks_.push_back(block);
      });
  if (!blocks_.empty()) pushBlock(0);
}

uint32_t Worklist::popBlock() {
  if (sweep_.empty()) sweep_.swap(next_sweep_);
  std::ranges::pop_heap(sweep_);
  current_rank_ = sweep_.back();
  sweep_.pop_back();
  queued_[blocks_[current_rank_]] = false;
  return blocks_[current_rank_];
}

void Worklist::pushBlock(uint32_t block) {
  if (queued_[block]) return;
  queued_[block] = true;
  std::vector<uint32_t>& heap = ranks_[block] < current_rank_ ? sweep_ : next_sweep_;
  heap.push_back(ranks_[block]);
  std::ranges::push_heap(heap);
}

}  // namespace waitfuzz
