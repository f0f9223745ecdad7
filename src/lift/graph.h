// The control-flow graph of the instructions that are reachable from one entry point.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

#include "src/lift/code.h"
#include "src/lift/decoder.h"

namespace waitfuzz {

struct InstructionGraph {
  struct Node {
    const DecodedInstruction* decoded;
    uint32_t offset;
    // The call context of this clone of a subroutine. 0 outside subroutines.
    uint32_t context;
    // Overrides Instruction::kind for a jump that returns, and for a subroutine call.
    Kind kind;
    bool falls_through = false;  // To the next node.
    bool is_target = false;      // Of an explicit edge.
  };

  std::vector<Node> nodes;
  llvm::DenseMap<uint32_t, llvm::SmallVector<uint32_t, 2>> successors;
  llvm::DenseMap<uint32_t, llvm::SmallVector<uint32_t, 2>> predecessors;
};

// Computes the possible values of a scalar register by searching backwards for its definitions.
class AddressFinder {
 public:
  // Sorted offsets in the section, or std::nullopt if the values are unknown.
  using Values = std::optional<llvm::SmallVector<uint32_t, 2>>;

  AddressFinder(const InstructionGraph& graph, const Section& section)
      : graph_(graph), section_(section) {}

  // Returns the possible values of `source` before the node executes.
  Values findValues(uint32_t node_index, DecodedInstruction::Source source) {
    return findValues(node_index, source, 0, false);
  }
  // Returns the offsets of the s_getpc instructions from which the value of `source` is computed.
  std::vector<uint32_t> findLinks(uint32_t node_index, DecodedInstruction::Source source);
  // Results are cached, and may be incomplete after the graph has grown.
  void clearCache() { cache_.clear(); }

 private:
  Values findValues(uint32_t node_index, DecodedInstruction::Source source, unsigned depth,
                    bool is_subtrahend);
  Values evaluateNode(uint32_t node_index, unsigned depth, bool is_subtrahend);

  const InstructionGraph& graph_;
  const Section& section_;
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, Values> cache_;
  std::vector<uint32_t> links_;
};

}  // namespace waitfuzz
