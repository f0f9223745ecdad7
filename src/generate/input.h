// The input format of every generator: a header that selects the target and the case's biases, then
// fixed-size records of one operation each. Any byte sequence is valid, a missing byte reads as
// zero, and zero always selects the simplest choice. So changing a byte changes one operation, and
// removing records or zeroing bytes simplifies a program.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "oracles/target.h"
#include "src/program/program.h"

namespace waitfuzz {

using Bytes = std::span<const uint8_t>;

class Input {
 public:
  static constexpr size_t kHeaderSize = 8;
  static constexpr size_t kRecordSize = 8;
  using Record = std::span<const uint8_t, kRecordSize>;

  explicit Input(Bytes bytes) : bytes_(bytes) {}

  // MLIR has no generic chipsets, so a generic target is replaced by a real GPU of its family.
  CompileOptions getMlirOptions() const;
  CompileOptions getMachineOptions() const;

  // Bits 2 to 7 are read by getMlirOptions(). A generator that does not call it may define them.
  uint8_t getOptionBits() const { return getByte(2); }
  // Returns a value from 0 to 15 that selects one of the generator's rare compiler options, or
  // none.
  uint8_t getRareOptionIndex() const { return getByte(1) / 16; }
  // `index` is from 0 to 4. Each generator defines the meaning of these five bytes.
  uint8_t getBiasByte(size_t index) const { return getByte(3 + index); }

  // Returns at most `limit`. An incomplete last record is ignored.
  size_t getRecordCount(size_t limit) const;
  Record getRecord(size_t index) const {
    return bytes_.subspan(kHeaderSize + index * kRecordSize).first<kRecordSize>();
  }

 private:
  uint8_t getByte(size_t index) const { return index < bytes_.size() ? bytes_[index] : 0; }

  Bytes bytes_;
};

// Returns a copy of `bytes` whose header selects `target`.
std::vector<uint8_t> replaceTarget(Bytes bytes, const Target& target);

// Selects an element of `choices` with a probability proportional to its `weight` member.
// `is_allowed` must accept at least one. A rejected choice is replaced by the next allowed one, so
// that a bias changes few operations.
template <typename Choices, typename Predicate>
const auto& selectWeighted(const Choices& choices, uint8_t byte, Predicate is_allowed) {
  unsigned total_weight = 0;
  for (const auto& choice : choices) total_weight += choice.weight;
  size_t index = 0;
  for (unsigned remaining_weight = byte * total_weight / 256;
       remaining_weight >= choices[index].weight; ++index) {
    remaining_weight -= choices[index].weight;
  }
  while (!is_allowed(choices[index])) index = (index + 1) % std::size(choices);
  return choices[index];
}

}  // namespace waitfuzz
