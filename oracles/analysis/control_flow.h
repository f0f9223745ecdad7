// Traversals of a function's control-flow graph.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "oracles/function.h"

namespace waitfuzz {

// The incoming edges of each block, from one depth-first search. Omits unreachable blocks.
class Predecessors {
 public:
  struct Edge {
    uint32_t from;
    bool is_back_edge;
  };

  explicit Predecessors(const Function& function);

  std::span<const Edge> getEdges(uint32_t block) const { return edges_[block]; }

 private:
  std::vector<std::vector<Edge>> edges_;
};

// The block worklist of a forward dataflow analysis. It returns blocks in reverse postorder and in
// complete sweeps, so that nested loops need a few sweeps, not one for each loop entry.
class Worklist {
 public:
  // Initially contains block 0.
  explicit Worklist(const Function& function);

  bool empty() const { return sweep_.empty() && next_sweep_.empty(); }
  uint32_t popBlock();
  void pushBlock(uint32_t block);

 private:
  std::vector<uint32_t> blocks_;  // Indexed by rank.
  std::vector<uint32_t> ranks_;
  std::vector<bool> queued_;
  std::vector<uint32_t> sweep_;  // Heaps of ranks, which are postorder numbers.
  std::vector<uint32_t> next_sweep_;
  uint32_t current_rank_ = std::numeric_limits<uint32_t>::max();
};

}  // namespace waitfuzz
