#include "src/cli/wait_report.h"

#include "llvm/Support/raw_ostream.h"

#include "src/support/format.h"
#include "src/support/json.h"

namespace waitfuzz {

void printWaits(const Target& target, std::span<const WaitInstruction> instructions, bool as_json) {
  llvm::json::Array entries;
  for (const WaitInstruction instruction : instructions) {
    const Wait wait = decodeWait(*target.family, instruction);
    if (!as_json) {
      llvm::outs() << std::format("{0}  ; {1} = {1:#06x}: {2}\n", toAssembly(instruction),
                                  instruction.immediate, toString(wait));
    }
    llvm::json::Object bounds;
    for (Counter counter : kCounters) {
      if (wait.waitsOn(counter)) bounds[std::string(getName(counter))] = wait[counter];
    }
    entries.push_back(llvm::json::Object{{"mnemonic", std::string(instruction.format->mnemonic)},
                                         {"immediate", instruction.immediate},
                                         {"assembly", toAssembly(instruction)},
                                         {"wait", std::move(bounds)}});
  }
  if (as_json) {
    llvm::outs() << toText(llvm::json::Object{{"version", kFormatVersion},
                                              {"mcpu", std::string(target.name)},
                                              {"instructions", std::move(entries)}});
  } else if (instructions.empty()) {
    llvm::outs() << "; no wait, and so no instruction\n";
  }
}

}  // namespace waitfuzz
