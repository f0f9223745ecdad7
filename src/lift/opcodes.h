// Classifies LLVM's opcodes, real and pseudo, by their names and operand lists.
//
// The target's TSFlags are not used: they are part of the system under test, and an incorrect flag
// there has caused an incorrect wait.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "llvm/ADT/StringRef.h"

#include "oracles/event.h"
#include "oracles/function.h"

namespace waitfuzz {

// The operand layout of an instruction, which determines the meaning of its immediates.
enum class OperandLayout : uint8_t {
  Plain,
  Meta,  // Emits no code.
  Valu,
  Interpolation,  // Ends in a wait on expcnt (ENC-VINTERP).
  Direct,         // Ends in its waits (ENC-LDSDIR).
  Ds,
  Flat,
  Buffer,  // Includes image instructions.
  Export,
  Message,
  SetRegister,
};

// The properties of one operand that the opcode determines.
struct OperandInfo {
  bool used = true;
  bool writes = false;
  // For a vector operand: all fields except the register numbers.
  RegisterRange register_template;
  // Only the first half of its registers is accessed.
  bool uses_first_half = false;
  // The index of the operand that specifies its register, if that is a different operand.
  std::optional<uint8_t> alias_index;
};

struct OpcodeInfo {
  // False for an instruction that the oracles have no rule for.
  bool has_rule = true;
  Kind kind = Kind::Other;
  OperandLayout layout = OperandLayout::Plain;
  uint32_t flags = 0;
  std::string_view class_name;
  // The name without its encoding, as in S_BARRIER for S_BARRIER_vi.
  std::string_view stem;
  std::vector<OperandInfo> operands;
};

const OpcodeInfo& getOpcodeInfo(unsigned opcode);
// Classifies an opcode of any LLVM release from `name` alone. Every atomic is classified as a
// store.
const OpcodeInfo& getOpcodeInfoByName(llvm::StringRef name);

// Returns std::nullopt if the linked LLVM has no opcode called `name`.
std::optional<unsigned> findOpcode(llvm::StringRef name);
// Returns the first capitalized word in a `line` of MIR. Empty if the line is not an instruction.
llvm::StringRef findOpcodeName(llvm::StringRef line);

}  // namespace waitfuzz
