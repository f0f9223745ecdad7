// Text transformations on the MIR files that MachineKernel::printMir() writes.
#pragma once

#include <set>
#include <span>
#include <string>

#include "llvm/ADT/StringRef.h"

namespace waitfuzz {

// Merges `files`, each with one function, into one file. The functions are named k0, k1 and so on.
std::string joinMir(std::span<const std::string> files);

// Returns `input` with the function bodies of `output`. The other fields differ between releases.
std::string spliceBodies(llvm::StringRef input, llvm::StringRef output);

// Removes the instructions with one of `opcodes`. A function exit is replaced with S_ENDPGM.
std::string removeOpcodes(llvm::StringRef mir, const std::set<std::string, std::less<>>& opcodes);

}  // namespace waitfuzz
