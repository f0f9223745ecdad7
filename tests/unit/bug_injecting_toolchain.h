// Wraps the linked toolchain, and injects a bug between one of its stages and the oracle.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <utility>

#include "src/toolchain/toolchain.h"

namespace waitfuzz {

enum class Stage : uint8_t { Reprint, Canonicalize, Lower, Backend, Pass, Assembler };

// Rewrites the output text of a stage, or the input text for Stage::Assembler.
using Rewrite = std::function<std::string(const std::string&, const Family&)>;

// Replaces each match of `pattern`. `get_replacement` receives the whole match, then the groups.
std::string replaceAll(
    const std::string& text, const char* pattern,
    llvm::function_ref<std::string(llvm::ArrayRef<llvm::StringRef>)> get_replacement);

// Replaces each match of `pattern` with `replacement`.
Rewrite makeReplacement(const char* pattern, const char* replacement);

// Forwards each step to the linked toolchain. A subclass overrides the steps that it changes.
class ForwardingToolchain : public Toolchain {
 public:
  llvm::Expected<MlirModule> runMlirStep(MlirModule module, MlirStep step,
                                         const Target& target) override {
    return getLinkedToolchain().runMlirStep(std::move(module), step, target);
  }
  llvm::Expected<std::shared_ptr<MachineKernel>> insertWaits(
      std::shared_ptr<MachineKernel> kernel) override {
    return getLinkedToolchain().insertWaits(std::move(kernel));
  }
  llvm::Expected<std::vector<uint32_t>> assembleText(const std::string& text,
                                                     const Target& target) override {
    return getLinkedToolchain().assembleText(text, target);
  }
  llvm::Expected<std::vector<std::string>> disassembleWords(std::span<const uint32_t> words,
                                                            const Target& target) override {
    return getLinkedToolchain().disassembleWords(words, target);
  }
};

class BugInjectingToolchain : public ForwardingToolchain {
 public:
  BugInjectingToolchain(Stage stage, Rewrite rewrite)
      : stage_(stage), rewrite_(std::move(rewrite)) {}

  llvm::Expected<MlirModule> runMlirStep(MlirModule module, MlirStep step,
                                         const Target& target) override;
  llvm::Expected<BackendOutput> runBackend(const BackendJob& job, llvm::Module* module) override;
  llvm::Expected<std::shared_ptr<MachineKernel>> insertWaits(
      std::shared_ptr<MachineKernel> kernel) override;
  llvm::Expected<std::vector<uint32_t>> assembleText(const std::string& text,
                                                     const Target& target) override;

 private:
  Stage stage_;
  Rewrite rewrite_;
};

}  // namespace waitfuzz
