// A program under test, and the options that it is compiled with.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "oracles/target.h"

namespace waitfuzz {

// The target and the compiler options of a case.
struct CompileOptions {
  const Target* target = nullptr;
  std::string features;  // As for llc's -mattr.
  bool canonicalize = false;
  bool global_isel = false;
  unsigned opt_level = 2;
  std::string triple = "amdgcn-amd-amdhsa";
  std::vector<std::string> flags;  // Backend flags.

  const Family& getFamily() const { return *target->family; }
  void addFeature(std::string_view feature) {
    features.append(features.empty() ? "" : ",").append(feature);
  }
  bool operator==(const CompileOptions&) const = default;
};

// The smallest program in LLVM IR. It tests whether a compiler accepts a GPU or an option.
inline constexpr const char* kEmptyKernel = "define amdgpu_kernel void @k() { ret void }";

// A case as text, in MLIR, LLVM IR or MIR.
struct Program {
  CompileOptions options;
  std::string text;
  // The constructs that the program uses. A compiler crash's signature lists those that it needs.
  std::set<std::string> attributes;
};

}  // namespace waitfuzz
