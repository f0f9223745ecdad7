// Basic-block coverage of LLVM's wait pass and memory legalizer, as they are linked into the
// fuzzers.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "llvm/Support/Error.h"

namespace waitfuzz {

class Coverage {
 public:
  // Finds the blocks of each fuzzer in `fuzzer_directory`, and writes the probe's files to
  // `output_directory`. If `use_as_feedback`, the engine keeps each input that reaches a new block.
  static llvm::Expected<Coverage> createProbeFiles(const std::string& fuzzer_directory,
                                                   const std::string& output_directory,
                                                   bool use_as_feedback);

  struct Block {
    std::string pass;
    std::string function;
    uint64_t offset;
    // The first function that the block calls. Empty if it has no call.
    std::string callee;
    bool reached = false;
  };
  // Returns each block once. `reached` is true if any fuzzer executed it.
  llvm::Expected<std::vector<Block>> readBlocks() const;

 private:
  std::map<std::string, std::vector<Block>> blocks_by_file_;
};

}  // namespace waitfuzz
