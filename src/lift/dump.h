// Lifts a machine function that any release has printed to the oracles' model.
#pragma once

#include <optional>

#include "llvm/ADT/StringRef.h"

#include "oracles/function.h"
#include "src/lift/assembly_layout.h"
#include "src/lift/mir_dump.h"

namespace waitfuzz {

struct LiftedDump {
  Function function;  // Not yet annotated. Each instruction has its line in the dump.
  AssemblyLayout layout{""};
};

// Omits virtual registers, and the operands of an opcode that the linked LLVM lacks.
LiftedDump liftDump(const MirDump& dump, const Family& family, const Modes& modes);

// Parses the operand of a wait as release 23 prints it: ".Vmcnt_0_Lgkmcnt_1". Returns std::nullopt
// for any other text.
std::optional<Wait> parseNamedWait(llvm::StringRef operand);

}  // namespace waitfuzz
