

#include "llvm/Support/Endian.h"

#include "src/lift/assembler.h"
#include "src/lift/decoder.h"
#include "src/lift/mc.h"
#include "src/toolchain/scoped_flags.h"
#include "src/toolchain/toolchain.h"

namespace waitfuzz {
namespace {

class LinkedToolchain : public Toolchain {
 public:
  llvm::Expected<MlirModule> runMlirStep(MlirModule module, MlirStep step,
                                         const Target& target) override {
    if (llvm::Error error = module.runStep(step, target)) return error;
    return module;
  }

  llvm::Expected<std::shared_ptr<MachineKernel>> insertWaits(
      std::shared_ptr<MachineKernel> kernel) override {
    ScopedFlags flags;
    if (llvm::Error error = flags.applyFlags(kernel->getOptions().flags)) return error;
    kernel->insertWaits();
    return kernel;
  }

  llvm::Expected<std::vector<uint32_t>> assembleText(const std::string& text,
                                                     const Target& target) override {
    auto assembly = Assembly::assembleFile(SourceFile::preprocessText("input.s", text), {&target});
    if (!assembly) return assembly.takeError();
    std::vector<uint32_t> words;
    for (const Section& section : (*assembly)->getCode().sections) {
      for (const Origin& origin : section.origins)
        words.push_back(llvm::support::endian::read32le(&section.bytes[origin.offset]));
    }
    return words;
  }

  llvm::Expected<std::vector<std::string>> disassembleWords(std::span<const uint32_t> words,
                                                            const Target& target) override {
    Decoder& decoder = Decoder::getThreadInstance(target, computeModes(target, ""));
    std::vector<std::string> lines;
    for (const uint32_t word : words) {
      std::array<uint8_t, 4> bytes{};
      llvm::support::endian::write32le(bytes.data(), word);
      lines.push_back(decoder.printInstruction({.bytes = bytes}, 0));
      if (lines.back().empty())
        return llvm::createStringError("invalid instruction encoding 0x%08x", word);
    }
    return lines;
  }
};

}  // namespace

Toolchain& getLinkedToolchain() {
  static LinkedToolchain toolchain;
  return toolchain;
}

}  // namespace waitfuzz
