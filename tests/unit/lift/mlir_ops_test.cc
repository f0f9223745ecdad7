#include "src/lift/mlir_ops.h"

#include <set>

#include <gtest/gtest.h>

namespace waitfuzz {
namespace {

TEST(BarrierOperations, WithNamesOfOneLengthHaveDistinctIndexes) {
  std::set<size_t> indexes;
  for (const char* name : {"rocdl.s.barrier.wait", "rocdl.s.barrier.init", "rocdl.s.barrier.join"})
    indexes.insert(getBarrierOperationIndex(name));
  EXPECT_EQ(indexes.size(), 3);
}

}  // namespace
}  // namespace waitfuzz
