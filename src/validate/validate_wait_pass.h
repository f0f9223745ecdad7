// Validates si-insert-waitcnts alone: its output has no register hazard, and each wait of its input
// still holds.
#pragma once

#include <memory>
#include <string>

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"

#include "src/toolchain/toolchain.h"
#include "src/validate/function_result.h"

namespace waitfuzz {

struct WaitPassResult {
  // Printing MIR costs more than the pass, so each line in their findings is only an instruction
  // index plus 1 until resolveLines() has run.
  llvm::SmallVector<FunctionResult, 1> functions;
  std::shared_ptr<MachineKernel> output;
  // The MIR that the pass ran on, if the input was text. It lacks the opcodes that the toolchain
  // rejects.
  std::string input_text;

  // Returns `finding`, which belongs to `function`, with its output and with lines of MIR.
  // `input_mir` is the text of the pass's input.
  Finding resolveLines(Finding finding, const FunctionResult& function,
                       llvm::StringRef input_mir) const;
};

llvm::Expected<WaitPassResult> validateWaitPass(std::shared_ptr<MachineKernel> kernel,
                                                Toolchain& toolchain,
                                                const ValidationOptions& options);

// Fails with UnreadableProgram if the program is not valid MIR.
llvm::Expected<WaitPassResult> validateWaitPass(const Program& program, Toolchain& toolchain,
                                                const ValidationOptions& options);

}  // namespace waitfuzz
