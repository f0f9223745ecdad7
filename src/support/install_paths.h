// The paths of the program's other components, in Bazel's output tree or in the installed package.
#pragma once

#include <string>

namespace waitfuzz {

struct InstallPaths {
  std::string fuzzers;
  // One binary for all targets.
  std::string afl_fuzzer;
  std::string seeds;
  // The directory of the unmodified tools of the linked LLVM release.
  std::string llvm_tools;
};

const InstallPaths& getInstallPaths();

}  // namespace waitfuzz
