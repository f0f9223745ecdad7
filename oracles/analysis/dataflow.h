// The fixed-point solver for forward dataflow analyses. An analysis states only its lattice and its
// transfer function.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "oracles/analysis/control_flow.h"
#include "oracles/function.h"

namespace waitfuzz {

// Returns the state at the start of each block, or std::nullopt for an unreachable block.
//
// `transfer(State&, block_index)` advances a state from the start of a block to its end. Its last
// call for a block gets that block's final state. `join(State& into, const State& from)` merges
// `from` into `into`, and returns whether `into` changed.
template <typename State, typename Transfer, typename Join>
std::vector<std::optional<State>> solveForward(const Function& function, State entry_state,
                                               Transfer transfer, Join join) {
  std::vector<std::optional<State>> start_states(function.blocks.size());
  if (start_states.empty()) return start_states;
  start_states[0] = std::move(entry_state);
  State state{};
  for (Worklist worklist(function); !worklist.empty();) {
    const uint32_t block_index = worklist.popBlock();
    state = *start_states[block_index];
    transfer(state, block_index);
    for (const uint32_t successor : function.blocks[block_index].successors) {
      std::optional<State>& successor_state = start_states[successor];
      if (successor_state && !join(*successor_state, state)) continue;
      if (!successor_state) successor_state = state;
      worklist.pushBlock(successor);
    }
  }
  return start_states;
}

// The join of a bit set in which a bit is set if its fact holds on at least one path.
template <typename Bits>
bool joinByUnion(Bits& into, const Bits& from) {
  const Bits joined = into | from;
  return std::exchange(into, joined) != joined;
}

}  // namespace waitfuzz
