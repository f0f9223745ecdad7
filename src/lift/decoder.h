// Decodes bytes to lifted instructions. A large program has few distinct encodings, so each is
// disassembled once and cached.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"

#include "oracles/function.h"
#include "src/lift/code.h"

namespace waitfuzz {

enum class ControlFlow : uint8_t {
  FallThrough,
  Terminate,
  Jump,                  // Target: `displacement`.
  ConditionalJump,       // Target: `displacement`, or the next instruction.
  Call,                  // Target: `displacement`.
  IndirectJump,          // Target: the first source.
  IndirectCall,          // Target: the first source.
  RelativeIndirectJump,  // Displacement: the first source.
};

// The scalar operations that compute an address or a barrier's m0. Only the low 32 bits are
// modeled.
enum class ScalarOperation : uint8_t {
  Unknown,
  GetPc,
  Move,
  Add,
  Subtract,
  Abs,
  Select,
  And,
  Or,
  ShiftLeft,
  ShiftRight
};

// How an instruction takes part in register indexing.
enum class Indexing : uint8_t {
  None,
  ByM0,
  ByHalvesOfM0,  // m0[9:0] for the source, and m0[25:16] for the destination.
  SetsIndex,     // s_set_gpr_idx_on
};

struct DecodedInstruction {
  struct Source {
    bool is_register = false;
    uint32_t value = 0;  // The register unit if `is_register`, else the constant.
  };

  Instruction instruction;
  llvm::SmallVector<RegisterRange, 4> registers;
  uint8_t size = 0;
  bool has_rule = true;
  ControlFlow control_flow = ControlFlow::FallThrough;
  ScalarOperation scalar_operation = ScalarOperation::Unknown;
  Indexing indexing = Indexing::None;
  int32_t displacement = 0;  // In bytes, relative to the next instruction.
  std::array<Source, 2> sources;
};

class Decoder {
 public:
  // Returns the calling thread's decoder for `target` and `modes`. A call may evict the cache,
  // which invalidates earlier decoders and their results.
  static Decoder& getThreadInstance(const Target& target, const Modes& modes);

  Decoder(const Target& target, const Modes& modes);

  // Returns null if the bytes at `offset` are not a valid instruction.
  const DecodedInstruction* decodeInstruction(const Section& section, uint32_t offset);
  // Returns whether the word at `offset` is one that assemblers and linkers use as padding.
  bool isPadding(const Section& section, uint32_t offset);
  // Returns assembly text, or an empty string if the bytes at `offset` are not a valid instruction.
  std::string printInstruction(const Section& section, uint32_t offset);

 private:
  uint64_t disassembleInstruction(const Section& section, uint32_t offset,
                                  llvm::MCInst& instruction) const;
  const DecodedInstruction* decodeUncached(const Section& section, uint32_t offset);

  const llvm::MCSubtargetInfo& subtarget_;
  llvm::MCContext context_;
  std::unique_ptr<llvm::MCDisassembler> disassembler_;
  Function scratch_function_;
  std::deque<DecodedInstruction> decoded_;
  // Keyed by encodings of one word, two words, and more. No encoding is a prefix of another.
  llvm::DenseMap<uint64_t, const DecodedInstruction*> one_word_cache_;
  llvm::DenseMap<uint64_t, const DecodedInstruction*> two_word_cache_;
  llvm::StringMap<const DecodedInstruction*> multiword_cache_;
};

}  // namespace waitfuzz
