// Every difference between LLVM releases that waitfuzz does not discover by probing the compiler.
// Each `release` is a major version.
#pragma once

#include "llvm/Config/llvm-config.h"

namespace waitfuzz {

inline constexpr int kLinkedRelease = LLVM_VERSION_MAJOR;
inline constexpr const char* kLinkedVersion = LLVM_VERSION_STRING;

// Every supported release compiles for this GPU.
inline constexpr const char* kSmokeTestGpu = "gfx900";

// llvm.amdgcn.readfirstlane has a type suffix.
constexpr bool hasOverloadedReadFirstLane(int release) { return release >= 19; }

// The function attributes "amdgpu-expert-scheduling-mode" and "amdgpu-expand-waitcnt-profiling".
// An older release ignores them with no diagnostic.
constexpr bool hasWaitPassAttributes(int release) { return release >= 22; }

// llvm.amdgcn.asyncmark and llvm.amdgcn.wait.asyncmark (MARK-SEQ).
constexpr bool hasAsyncMarks(int release) { return release >= 23; }

// The function attribute "amdgpu-tg-split" replaces the target feature tgsplit (MM-TGATTR).
constexpr bool hasTgSplitAttribute(int release) { return release >= 23; }

}  // namespace waitfuzz
