// Computes the instruction properties that depend on the hardware modes at each instruction.
#pragma once

#include "oracles/function.h"

namespace waitfuzz {

// Propagates the VGPR banks (MSB-BANK), expert mode (XP-MODE), register indexing and the SGPRs that
// VALU operations have read (HAZ-SGPR12) along all paths. Then adds the bank offsets to the
// operands, and sets each instruction's `queues` and `drains`. Call it exactly once for each
// function.
void annotateInstructions(Function& function);

// Returns the queue of an ALU operation's write to a tracked SGPR (HAZ-SGPR12).
Queue getSgprWriteQueue(Kind writer, RegisterRange written);

}  // namespace waitfuzz
