#include "src/program/request_program.h"

namespace waitfuzz {

std::string toMlir(std::span<const WaitRequest> requests) {
  std::string text = "llvm.func @kernel() attributes {rocdl.kernel} {\n";
  for (const WaitRequest& request : requests) {
    text += "  amdgpu.memory_counter_wait " + toString(request) + "\n";
  }
  return text + "  llvm.return\n}\n";
}

}  // namespace waitfuzz
