// Maps LLVM's registers to the oracles' register units.
#pragma once

#include "llvm/MC/MCRegister.h"

#include "oracles/function.h"

namespace waitfuzz {

// Returns an empty range for a register that no counted operation can write, such as a constant.
RegisterRange getRegisterRange(llvm::MCRegister reg);

}  // namespace waitfuzz
