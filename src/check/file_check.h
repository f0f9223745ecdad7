// Checks final machine code in any supported input format.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "src/lift/assembler.h"
#include "src/report/report.h"

namespace waitfuzz {

struct CheckOptions {
  // `assembler.target` applies to files that name no target. In a bundle, only that target's code
  // is checked.
  AssemblerOptions assembler;
  bool strict = false;
  // Receives each function's instruction count. May be called on any thread.
  std::function<void(size_t)> on_function = [](size_t) {};
};

// Each path is a file, a directory, or "-" for standard input. Uses llvm::parallel's threads.
Report checkPaths(const std::vector<std::string>& paths, const CheckOptions& options);

// `name` is the file name for `bytes` in the report.
Report checkBytes(llvm::StringRef bytes, const std::string& name, const CheckOptions& options);

}  // namespace waitfuzz
