// A PAL code object has no kernel descriptors. Its metadata note describes each hardware stage.
#pragma once

#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"

namespace waitfuzz {

struct HardwareStage {
  std::string entry_point;
  bool wave32;
};

// Returns the stages for which `note`, a MessagePack document, specifies a wave size.
std::vector<HardwareStage> readHardwareStages(llvm::StringRef note);

}  // namespace waitfuzz
