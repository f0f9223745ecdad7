// The format of the file in which the strength benchmark records block coverage of LLVM's passes.
#pragma once

#include <cstdint>

namespace waitfuzz {

// This environment variable names a directory with one file per fuzzer, named after its binary.
inline constexpr const char* kBlockDirectoryVariable = "WAITFUZZ_BLOCKS";

// The file is an array of ProbedBlock, sorted by `address`.
struct ProbedBlock {
  uint64_t address;
  // The address of the engine counter to set when the block first executes, or 0 for no feedback.
  uint64_t counter_address;
  uint8_t first_byte;
  bool reached;
};

}  // namespace waitfuzz
