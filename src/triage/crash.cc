#include "src/triage/crash.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include "src/toolchain/toolchain.h"

namespace waitfuzz {

std::string extractCrashMessage(llvm::StringRef output) {
  std::string summary = extractCrashSummary(output);
  // An instruction selection failure is identified by the opcode that has no pattern.
  llvm::SmallVector<llvm::StringRef> matches;
  if (llvm::Regex(" (G_[A-Z_]+|DBG_VALUE|intrinsic %?[a-z0-9.]+)").match(summary, &matches)) {
    const llvm::StringRef address_space =
        llvm::StringRef(summary).split("addrspace ").second.take_while(llvm::isDigit);
    return "cannot select " + matches[1].str() +
           (address_space.empty() ? "" : " in address space " + address_space.str());
  }
  const llvm::Regex variable_parts("(0x[0-9a-f]+|[%$][a-z0-9_]+|[0-9]+| \\(in function.*)");
  while (variable_parts.match(summary)) summary = variable_parts.sub("", summary);
  return summary.substr(0, 80);
}

std::string extractCrashedPass(llvm::StringRef output) {
  // GlobalISel reports these failures without a stack dump.
  constexpr std::pair<const char*, const char*> kPassByMessage[] = {
      {"cannot select: ", "instruction-select"},
      {"unable to legalize", "legalizer"},
      {"unable to map", "regbankselect"},
      {"unable to translate", "irtranslator"}};
  for (const auto& [message, pass] : kPassByMessage) {
    if (output.contains(message)) return pass;
  }
  return output.rsplit("Running pass '").second.split('\'').first.str();
}

std::string computeCrashId(llvm::StringRef output) {
  return extractCrashedPass(output) + ": " + extractCrashMessage(output);
}

}  // namespace waitfuzz
