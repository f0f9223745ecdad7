// The barrier events of an LLVM IR kernel, in layout order and in the execution order of each wave.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "llvm/ADT/STLFunctionalExtras.h"

#include "oracles/barriers/model_checker.h"

namespace llvm {
class Function;
class Instruction;
}  // namespace llvm

namespace waitfuzz {

using LineLookup = llvm::function_ref<uint32_t(const llvm::Instruction&)>;

// Returns the events in layout order, or std::nullopt if an operand is not a constant. Named
// barriers are numbered from 1 in order of first appearance.
std::optional<std::vector<WaveOperation>> collectBarrierEvents(const llvm::Function& function,
                                                               const Family& family,
                                                               LineLookup get_line);

struct LaunchConfig {
  unsigned wave_count;
  unsigned wave_size;
  // The value of every integer argument. Set only for generated programs, whose i8 and i16 LDS
  // accesses are the data shared between waves, in slots 0 and 1.
  std::optional<uint32_t> argument_value;
};

struct WaveTraces {
  Protocol protocol;
  std::vector<std::vector<int32_t>> markers;  // For each wave.
};

// Returns std::nullopt if a branch depends on anything but the wave index and constants, or if a
// wave exceeds the instruction limit.
std::optional<WaveTraces> runWaves(const llvm::Function& kernel, const Family& family,
                                   const LaunchConfig& launch, LineLookup get_line);

}  // namespace waitfuzz
