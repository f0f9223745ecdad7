// LLVM's AMDGPU TargetMachine, created once for each GPU, feature set and triple.
#pragma once

#include "src/program/program.h"

namespace llvm {
class TargetMachine;
}  // namespace llvm

namespace waitfuzz {

llvm::TargetMachine& getTargetMachine(const CompileOptions& compile_options);

}  // namespace waitfuzz
