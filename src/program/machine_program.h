// A machine function after register allocation, as plain data.
//
// It names opcodes and register numbers. src/toolchain/machine_builder.cc fits them to the operands
// that LLVM describes for each opcode.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "oracles/encoding.h"
#include "src/program/program.h"

namespace waitfuzz {

// The address space in an instruction's memory operand.
enum class MemoryOperandSpace : uint8_t {
  Unspecified,
  Generic,
  Global,
  Lds,
  Constant,
  Private,
  GlobalToLds
};

// The values of the last, first and second immediate operands. All others are 0.
struct Immediates {
  int32_t last = 0;
  int32_t first = 0;
  int32_t second = 0;
};

enum class CallingConvention : uint8_t { Kernel, Callable, PixelShader };

struct MachineOp {
  // Selects vcc instead of a numbered scalar register.
  static constexpr uint8_t kVcc = 0xff;

  // Applies to a vector operand if its class allows it and its bit in `variant_mask` is set.
  enum class RegisterVariant : uint8_t { Plain, HighHalf, Accumulator, HighBank, HighIndex };

  std::string_view opcode;  // Points into static storage. Empty for a wait.
  // For each register operand in order, the register number to use if it is a VGPR or an SGPR.
  std::array<uint8_t, 4> vgprs{};
  std::array<uint8_t, 4> sgprs{};
  // If true, the first operand that accepts both register kinds gets a scalar register.
  bool scalar_source = false;
  MemoryOperandSpace address_space = MemoryOperandSpace::Unspecified;
  RegisterVariant variant = RegisterVariant::Plain;
  uint8_t variant_mask = 0;
  Immediates immediates;
  const WaitFormat* wait_format = nullptr;
  bool soft = false;
  // For a branch, the index of the target block.
  uint32_t destination = 0;
};

// Every block is reachable, none branches to the first, and the last ends the program or returns.
struct MachineProgram {
  CompileOptions options;
  std::vector<std::vector<MachineOp>> blocks;
  CallingConvention convention = CallingConvention::Kernel;
  bool expert_mode = false;    // "amdgpu-expert-scheduling-mode"
  bool dynamic_vgprs = false;  // "amdgpu-dynamic-vgpr-block-size"
  bool expands_waits = false;  // "amdgpu-expand-waitcnt-profiling"
};

}  // namespace waitfuzz
