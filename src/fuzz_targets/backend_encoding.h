// Compares the backend's bit packing with the reference encoder's.
#pragma once

#include <span>

#include "src/fuzz_targets/harness.h"

namespace waitfuzz {

// A wait instruction, and the program line that it was generated from.
struct EncodingCase {
  WaitInstruction instruction;
  uint32_t line;
};

// Checks the backend's encode, decode and mask functions, its assembler and, from gfx8, its
// disassembler. An instruction that has passed all of these checks is not checked again.
void checkBackendEncoding(const Target& target, std::span<const EncodingCase> cases,
                          Harness& harness);

}  // namespace waitfuzz
