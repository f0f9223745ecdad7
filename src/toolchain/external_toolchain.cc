#include "src/toolchain/external_toolchain.h"

#include <map>
#include <set>

#include "llvm/ADT/StringExtras.h"

#include "src/lift/mc.h"
#include "src/lift/opcodes.h"
#include "src/support/format.h"
#include "src/toolchain/mir_text.h"
#include "src/toolchain/probes.h"

namespace waitfuzz {
namespace {

class ExternalToolchain : public Toolchain {
 public:
  explicit ExternalToolchain(ExternalTools tools) : tools_(std::move(tools)) {}

  bool isLinked() const override { return !tools_.compiler; }
  int getRelease() const override {
    return isLinked() ? Toolchain::getRelease() : tools_.compiler->getRelease();
  }

  bool isTargetSupported(const Target& target) override {
    if (isLinked()) return true;
    // A compiler that crashes on every input must not be classified as supporting no GPU.
    return runCachedProbe(*tools_.compiler, std::string(target.name), [&] {
      llvm::Error error = tools_.compiler->compileJob({kEmptyKernel, false, {&target}}).takeError();
      // A stack dump has the command line, and so the GPU's name.
      const bool has_crashed = error.isA<CompilerCrash>();
      return !llvm::toString(std::move(error)).contains(target.name) || has_crashed;
    });
  }

  bool isConstructSupported(const Target& target, const std::string& construct,
                            const std::function<std::string()>& make_sample) override {
    if (isLinked()) return Toolchain::isConstructSupported(target, construct, make_sample);
    return isTargetSupported(target) &&
           runCachedProbe(*tools_.compiler, construct + " " + std::string(target.family->getName()),
                          [&] {
                            CompileOptions options{&target};
                            if (construct.starts_with("-")) options.flags = {construct};
                            return canCompileWithoutCalls(*tools_.compiler, options, make_sample());
                          });
  }

  std::string removeUnsupportedOpcodes(const std::string& mir,
                                       const CompileOptions& options) override {
    return removeOpcodes(mir, rejected_opcodes_[&options.getFamily()]);
  }

  llvm::Expected<BackendOutput> runBackend(const BackendJob& job, llvm::Module* module) override {
    return isLinked() ? Toolchain::runBackend(job, module) : tools_.compiler->compileJob(job);
  }

  llvm::Expected<MlirModule> runMlirStep(MlirModule module, MlirStep step,
                                         const Target& target) override {
    if (tools_.mlir_opt.empty())
      return getLinkedToolchain().runMlirStep(std::move(module), step, target);
    // Locations preserve the source line of each operation across the step.
    const bool with_locations = step != MlirStep::Reprint;
    Command command = {tools_.mlir_opt};
    if (with_locations)
      command.insert(command.end(), {getMlirOptFlag(step, target), "--mlir-print-debuginfo"});
    llvm::Expected<std::string> output = runTool(command, module.printText(with_locations));
    if (!output) return output.takeError();
    return MlirModule::parseText(*output);
  }

  llvm::Expected<std::shared_ptr<MachineKernel>> insertWaits(
      std::shared_ptr<MachineKernel> kernel) override {
    if (isLinked()) return getLinkedToolchain().insertWaits(std::move(kernel));
    if (!tools_.compiler->canReadMir()) return llvm::createStringError("clang cannot read MIR");
    const std::string input = kernel->printMir();
    llvm::Expected<std::string> output =
        runTool(makeInsertWaitsArguments(*tools_.compiler, kernel->getOptions()), input);
    if (!output) return recordRejectedOpcodes(output.takeError(), kernel->getOptions());
    return MachineKernel::parseMir(spliceBodies(input, *output), kernel->getOptions());
  }

  llvm::Expected<std::vector<uint32_t>> assembleText(const std::string& text,
                                                     const Target& target) override {
    if (tools_.llvm_mc.empty()) return getLinkedToolchain().assembleText(text, target);
    llvm::Expected<std::string> output =
        runTool(makeLlvmMcCommand(tools_.llvm_mc, target, "-show-encoding"), text);
    if (!output) return output.takeError();
    std::vector<uint32_t> words;
    for (const llvm::StringRef line : llvm::split(*output, '\n')) {
      const llvm::StringRef bytes = line.split("encoding: [").second.split(']').first;
      if (bytes.empty()) continue;
      uint32_t word = 0;
      for (const llvm::StringRef digits : llvm::split(bytes, ',')) {
        uint32_t byte = 0;
        if (llvm::to_integer(digits, byte)) word = word >> 8 | byte << 24;
      }
      words.push_back(word);
    }
    return words;
  }

  llvm::Expected<std::vector<std::string>> disassembleWords(std::span<const uint32_t> words,
                                                            const Target& target) override {
    if (tools_.llvm_mc.empty()) return getLinkedToolchain().disassembleWords(words, target);
    std::string bytes;
    for (const uint32_t word : words) {
      bytes += std::format("{} {} {} {}\n", word & 0xff, word >> 8 & 0xff, word >> 16 & 0xff,
                           word >> 24);
    }
    llvm::Expected<std::string> output =
        runTool(makeLlvmMcCommand(tools_.llvm_mc, target, "-disassemble"), bytes);
    if (!output) return output.takeError();
    std::vector<std::string> lines;
    for (const llvm::StringRef line : llvm::split(*output, '\n')) {
      if (line.trim().starts_with("s_")) lines.push_back(line.trim().str());
    }
    return lines;
  }

 private:
  // The MIR parser prints the rejected line above a caret, and the verifier prints the rejected
  // instructions.
  llvm::Error recordRejectedOpcodes(llvm::Error error, const CompileOptions& options) {
    const bool crashed = error.isA<CompilerCrash>();
    const std::string text = llvm::toString(std::move(error));
    const bool is_input_error =
        !crashed || (llvm::StringRef(text).contains("Bad machine code") &&
                     !llvm::StringRef(text).contains("After SI insert wait"));
    if (!is_input_error) return llvm::make_error<CompilerCrash>(text);
    llvm::StringRef previous_line;
    for (llvm::StringRef line : llvm::split(text, '\n')) {
      const llvm::StringRef opcode = findOpcodeName(
          line.consume_front("- instruction:") ? line : (line.trim() == "^" ? previous_line : ""));
      if (!opcode.empty() && getRelease() != kLinkedRelease)
        rejected_opcodes_[&options.getFamily()].emplace(opcode);
      previous_line = line;
    }
    return llvm::createStringError(text);
  }

  ExternalTools tools_;
  std::map<const Family*, std::set<std::string, std::less<>>> rejected_opcodes_;
};

}  // namespace

std::unique_ptr<Toolchain> makeExternalToolchain(ExternalTools tools) {
  return std::make_unique<ExternalToolchain>(std::move(tools));
}

Command makeInsertWaitsArguments(const Compiler& compiler, CompileOptions options) {
  options.flags.insert(options.flags.begin(),
                       {"-run-pass=si-insert-waitcnts", "-verify-machineinstrs"});
  return compiler.makeCommand(options, /*is_mir=*/true);
}

Command makeLlvmMcCommand(const std::string& llvm_mc, const Target& target, const char* mode) {
  return {llvm_mc, std::string("-triple=") + kTriple, "-mcpu=" + std::string(target.name), mode};
}

}  // namespace waitfuzz
