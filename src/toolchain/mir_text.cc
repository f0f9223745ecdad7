#include "src/toolchain/mir_text.h"

#include "llvm/ADT/StringExtras.h"

#include "src/lift/opcodes.h"
#include "src/support/format.h"

namespace waitfuzz {

std::string joinMir(std::span<const std::string> files) {
  std::string ir = "--- |\n";
  std::string functions;
  for (size_t i = 0; i < files.size(); ++i) {
    const std::string name = std::format("k{}", i);
    const auto [definition, function] = llvm::StringRef(files[i]).split('\n').second.split("...\n");
    const auto [head, tail] = definition.split("@kernel");
    const auto [before_name, after_name] = function.split("name: kernel");
    ir += (head + "@" + name + tail).str();
    functions += (before_name + "name: " + name + after_name).str();
  }
  return ir + "...\n" + functions;
}

std::string spliceBodies(llvm::StringRef input, llvm::StringRef output) {
  std::string text;
  while (input.contains("\nbody:")) {
    const auto [head, remaining_input] = input.split("\nbody:");
    const auto [body, remaining_output] = output.split("\nbody:").second.split("\n...");
    text += (head + "\nbody:" + body + "\n...").str();
    input = remaining_input.split("\n...").second;
    output = remaining_output;
  }
  return text + "\n";
}

std::string removeOpcodes(llvm::StringRef mir, const std::set<std::string, std::less<>>& opcodes) {
  if (opcodes.empty()) return mir.str();
  std::string text;
  for (const llvm::StringRef line : llvm::split(mir.rtrim(), '\n')) {
    const llvm::StringRef opcode = line.starts_with("    ") ? findOpcodeName(line) : "";
    if (!opcodes.contains(std::string_view(opcode))) {
      text.append(line).append("\n");
    } else if (const Kind kind = getOpcodeInfoByName(opcode).kind;
               kind == Kind::End || kind == Kind::Return) {
      text += "    S_ENDPGM 0\n";
    }
  }
  return text;
}

}  // namespace waitfuzz
