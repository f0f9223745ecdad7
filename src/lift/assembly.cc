#include "src/lift/assembly.h"

#include "llvm/ADT/StringExtras.h"

#include "src/lift/assembler.h"
#include "src/lift/entries.h"

namespace waitfuzz {

namespace {

// LLVM prints a wait's immediate with 32 bits if bit 15 is set, and its assembler rejects that. An
// object file stores only the low 16 bits.
std::string truncateWideWaits(std::string text) {
  constexpr std::string_view kPrefix = "cnt 0xffff";
  for (size_t position = 0; (position = text.find(kPrefix, position)) != std::string::npos;) {
    position += kPrefix.size();
    if (llvm::StringRef(text).substr(position).take_while(llvm::isHexDigit).size() == 4)
      text.replace(position - 4, 4, "0000");
  }
  return text;
}

}  // namespace

llvm::Expected<std::vector<NamedFunction>> liftAssembly(llvm::StringRef text, const Target& target,
                                                        const std::string& features) {
  llvm::Expected<std::unique_ptr<Assembly>> assembly = Assembly::assembleFile(
      SourceFile::preprocessText("output.s", truncateWideWaits(text.str())), {&target, features});
  if (!assembly) return assembly.takeError();
  const Code& code = (*assembly)->getCode();
  std::vector<NamedFunction> functions;
  const auto add_function = [&](LiftedFunction lifted) {
    for (Instruction& instruction : lifted.function.instructions) {
      if (const Origin* origin = lifted.section->findOrigin(instruction.offset))
        instruction.line = (*assembly)->getLocation(*origin).line;
    }
    functions.push_back({lifted.name.str(), std::move(lifted.function)});
  };
  for (const Section& section : code.sections) {
    std::vector<ByteRange> covered;
    for (const Label& label : section.labels) {
      if (!label.startsFunction()) continue;
      if (label.end == label.offset) {
        functions.push_back({label.name.str(), {.family = target.family}});
        continue;
      }
      // An alias has its function's offset and size.
      if (!covered.empty() && covered.back().first == label.offset) continue;
      covered.emplace_back(label.offset,
                           label.end.value_or(section.getNextFunctionOffset(label.offset)));
      LiftedFunction lifted = liftFunction(code, section, label.offset);
      lifted.name = label.name;
      add_function(std::move(lifted));
    }
    liftRemainingCode(code, section, covered, add_function);
  }
  return functions;
}

}  // namespace waitfuzz
