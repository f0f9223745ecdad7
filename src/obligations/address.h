// Decomposes an LLVM IR pointer into a base and offsets.
#pragma once

#include <array>
#include <optional>

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Value.h"

#include "src/obligations/source.h"

namespace waitfuzz {

// Caches results by value, so use one instance for each function.
class AddressReader {
 public:
  explicit AddressReader(const llvm::DataLayout& layout) : layout_(layout) {}

  Address readAddress(const llvm::Value* pointer);
  ExactAddress readExactAddress(const llvm::Value* pointer);

 private:
  static constexpr std::array<int64_t, 3> kSampleLanes = {0, 1, 31};

  // The result is equal for values that a compiler would merge.
  uint64_t computeValueNumber(const llvm::Value* value, unsigned depth);
  // The result is equal only for values that are provably identical.
  uint64_t computeExactValueNumber(const llvm::Value* value, unsigned depth);
  // Returns null unless `value` depends only on the lane id.
  llvm::Constant* evaluateForLane(const llvm::Value* value, size_t lane, unsigned depth);
  void addTerm(const llvm::Value* index, int64_t scale, Address& address, unsigned depth);

  const llvm::DataLayout& layout_;
  llvm::DenseMap<const llvm::Value*, uint64_t> value_numbers_;
  llvm::DenseMap<const llvm::Value*, uint64_t> exact_value_numbers_;
  std::array<llvm::DenseMap<const llvm::Value*, llvm::Constant*>, kSampleLanes.size()> lane_values_;
};

}  // namespace waitfuzz
