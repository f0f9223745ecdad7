// Compares the two graph algorithms with each other, on random control-flow graphs.
#include <algorithm>
#include <functional>
#include <random>

#include <gtest/gtest.h>

#include "oracles/analysis/dataflow.h"
#include "oracles/analysis/path_search.h"

namespace waitfuzz {
namespace {

constexpr uint32_t kBlockCount = 12;

// Block i holds only instruction i.
Function makeRandomGraph(std::mt19937& random) {
  Function function;
  function.instructions.resize(kBlockCount);
  for (uint32_t i = 0; i < kBlockCount; ++i) {
    function.blocks.push_back({.begin = i, .end = i + 1});
    for (unsigned count = random() % 3; count > 0; --count)
      function.blocks.back().successors.push_back(random() % kBlockCount);
  }
  return function;
}

template <typename Direction>
Path findPathAvoiding(const Function& function, Direction direction, ProgramPoint start,
                      uint32_t goal, uint32_t blocker) {
  const auto transfer = [&](int, uint32_t index) {
    if (index == goal) return SearchAction::Match;
    return index == blocker ? SearchAction::Prune : SearchAction::Continue;
  };
  return findPath(function, direction, std::span(&start, 1), 0, transfer, std::equal_to{})
      .value_or(PathMatch{})
      .path;
}

bool isConnected(const Function& function, const Path& path) {
  return std::ranges::adjacent_find(path, [&](uint32_t from, uint32_t to) {
           return !std::ranges::contains(function.blocks[from].successors, to);
         }) == path.end();
}

// Block 0 defines a value, and block 1 kills it.
TEST(GraphAlgorithms, AgreeOnReachingDefinitions) {
  std::array<int, 2> result_counts{};
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    const Function function = makeRandomGraph(random);
    const Predecessors predecessors(function);
    const auto transfer = [](unsigned& is_defined, uint32_t block_index) {
      if (block_index < 2) is_defined = 1 - block_index;
    };
    const auto states = solveForward(function, 0U, transfer, joinByUnion<unsigned>);
    for (uint32_t use = 2; use < kBlockCount; ++use) {
      const bool is_reached = states[use].value_or(0) != 0;
      ++result_counts[is_reached ? 1 : 0];
      const Path forward = findPathAvoiding(function, Forward{}, {0, 0}, use, 1);
      const Path backward =
          findPathAvoiding(function, Backward{predecessors}, {use, use + 1}, 0, 1);
      ASSERT_EQ(!forward.empty(), is_reached) << "seed " << seed;
      // Both are shortest paths.
      ASSERT_EQ(backward.size(), forward.size()) << "seed " << seed;
      ASSERT_TRUE(isConnected(function, forward) && isConnected(function, backward))
          << "seed " << seed;
    }
  }
  EXPECT_GT(std::ranges::min(result_counts), 200);
}

}  // namespace
}  // namespace waitfuzz
