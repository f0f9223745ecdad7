#include "llvm/ADT/StringExtras.h"

#include "oracles/encoding.h"
#include "src/cli/subcommand.h"
#include "src/cli/wait_report.h"

namespace waitfuzz {
namespace {

class DecodeCommand : public Subcommand {
 public:
  DecodeCommand() : Subcommand("decode", "Decode wait immediates into counter values") {}

  const char* getExamples() const override {
    return "  waitfuzz decode --mcpu gfx942 0xf70\n"
           "  waitfuzz decode --mcpu gfx1200 s_wait_loadcnt_dscnt 0x301\n";
  }

  llvm::Expected<ExitStatus> runCommand() override {
    llvm::Expected<const Target*> target = mcpu_.requireTarget();
    if (!target) return target.takeError();
    const Family& family = *(*target)->family;
    std::string mnemonics;
    for (const WaitFormat& format : family.getFormats())
      mnemonics.append(" ").append(format.mnemonic);
    const auto make_error = [&](const llvm::Twine& reason) {
      return llvm::createStringError(reason + ". " + (*target)->name + " has:" + mnemonics);
    };
    const std::string text = llvm::StringRef(llvm::join(arguments_, " ")).lower();
    llvm::SmallVector<llvm::StringRef> tokens;
    llvm::SplitString(text, tokens, " \t\r\n,");
    llvm::erase(tokens, "null");

    // Up to gfx11, an immediate without a mnemonic is decoded as that of s_waitcnt.
    const WaitFormat* format = &family.getFormats().front();
    if (format->syntax != WaitFormat::Syntax::Named) format = nullptr;
    std::vector<WaitInstruction> instructions;
    for (const llvm::StringRef& token : tokens) {
      if (token.starts_with("s_")) {
        format = family.findFormat(token);
        if (format == nullptr) return make_error("unknown instruction " + token);
        if (format->syntax == WaitFormat::Syntax::NoOperands) {
          instructions.push_back({format, 0});
        } else if (&token == &tokens.back()) {
          return llvm::createStringError(token + " needs an immediate");
        }
        continue;
      }
      uint16_t immediate = 0;
      if (token.getAsInteger(token.starts_with("0x") ? 0 : 10, immediate)) {
        return llvm::createStringError("'" + token + "' is not a number from 0 to 65535");
      }
      if (format == nullptr) return make_error("specify the instruction before its immediate");
      instructions.push_back({format, immediate});
    }
    if (instructions.empty()) return llvm::createStringError("specify an immediate, as in 0x0f70");
    printWaits(**target, instructions, format_.isJson());
    return ExitStatus::Clean;
  }

 private:
  cl::list<std::string> arguments_{
      cl::Positional, cl::sub(*this),
      cl::desc("[MNEMONIC] IMMEDIATE..., as in s_wait_loadcnt_dscnt 0x301")};
  McpuOption mcpu_{*this, "The GPU"};
  FormatOption format_{*this};
};

}  // namespace

std::unique_ptr<Subcommand> makeDecodeCommand() { return std::make_unique<DecodeCommand>(); }

}  // namespace waitfuzz
