// Lifts an llvm::MachineFunction, after register allocation, to the oracles' model.
#pragma once

#include <vector>

#include "llvm/ADT/StringRef.h"

#include "oracles/function.h"

namespace llvm {
class MachineFunction;
}  // namespace llvm

namespace waitfuzz {

// Preserves the block order. Instruction::line is left at 0.
Function liftMachineFunction(const llvm::MachineFunction& source, const Family& family,
                             const Modes& modes, bool callable);

// Returns the function name that a `line` of a MIR file declares, or std::nullopt.
std::optional<llvm::StringRef> parseFunctionName(llvm::StringRef line);

// The line of each instruction of the function `name` in the MIR file `mir`.
std::vector<uint32_t> findInstructionLines(llvm::StringRef name, llvm::StringRef mir);

// Sets the line of each instruction of `function`, which was lifted from `name` in `mir`.
void assignLineNumbers(Function& function, llvm::StringRef name, llvm::StringRef mir);

}  // namespace waitfuzz
