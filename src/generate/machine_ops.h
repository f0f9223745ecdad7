// The opcodes of generated machine programs.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "oracles/target.h"
#include "src/generate/machine_program.h"

namespace waitfuzz {

// A case can disable each group except the first.
enum class OpcodeGroup : uint8_t {
  // clang-format off
  Alu, Scalar, Global, Flat, Buffer, Scratch, Lds, Dma, Barrier, Image, Export, Gds, Message, Call,
  Wait, SoftWait, Branch,
  // clang-format on
};

struct OpcodeChoice {
  std::string_view opcode;
  MemoryOperandSpace address_space = MemoryOperandSpace::Unspecified;
  Features required_features = 0;
  Features excluded_features = 0;
  Immediates immediates;

  // As Immediates::last, requests an arbitrary small value, such as the count of an embedded wait.
  static constexpr int32_t kAnyCount = -100;
};

// Empty for the wait and branch groups, which have no opcode list.
std::span<const OpcodeChoice> getOpcodeChoices(const Family& family, OpcodeGroup group);

}  // namespace waitfuzz
