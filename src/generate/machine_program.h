// Generates machine functions for the wait pass, after register allocation.
#pragma once

#include "src/generate/input.h"
#include "src/program/machine_program.h"

namespace waitfuzz {

inline constexpr size_t kMaxMachineRecords = 192;

MachineProgram generateMachineProgram(const Input& input, size_t max_records = kMaxMachineRecords);

}  // namespace waitfuzz
