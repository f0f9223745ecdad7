#include <utility>

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/StringExtras.h"

#include "oracles/encoding.h"
#include "oracles/wait_request.h"
#include "src/cli/subcommand.h"
#include "src/cli/wait_report.h"

namespace waitfuzz {
namespace {

llvm::Expected<Counter> findCounter(const Target& target, llvm::StringRef name) {
  const Family& family = *target.family;
  name.consume_front("depctr_");
  std::string valid_names;
  for (Counter counter : kCounters) {
    if (!family.hasCounter(counter)) continue;
    if (name == llvm::StringRef(getName(counter))) return counter;
    valid_names.append(" ").append(getName(counter));
  }
  for (WaitOperand operand : kWaitOperands) {
    const std::optional<Counter> counter = getCounter(family, operand);
    if (!counter) continue;
    if (name == llvm::StringRef(getName(operand))) return *counter;
    valid_names.append(" ").append(getName(operand));
  }
  return llvm::createStringError(target.name +
                                 (" has no counter '" + name + "'. It has:" + valid_names));
}

class EncodeCommand : public Subcommand {
 public:
  EncodeCommand()
      : Subcommand("encode", "Encode counter values as wait instructions and immediates") {}

  const char* getExamples() const override {
    return "  waitfuzz encode --mcpu gfx942 vmcnt=0\n"
           "  waitfuzz encode --mcpu gfx1200 load=3 ds=1\n";
  }

  llvm::Expected<ExitStatus> runCommand() override {
    llvm::Expected<const Target*> target = mcpu_.requireTarget();
    if (!target) return target.takeError();
    const Family& family = *(*target)->family;
    const std::string text = llvm::StringRef(llvm::join(values_, " ")).lower();
    llvm::SmallVector<llvm::StringRef> tokens;
    llvm::SplitString(text, tokens, " \t\r\n()=,&");
    if (!tokens.empty() && family.findFormat(tokens[0]) != nullptr) tokens.erase(tokens.begin());

    Wait wait;
    for (size_t i = 0; i < tokens.size(); i += 2) {
      llvm::Expected<Counter> counter = findCounter(**target, tokens[i]);
      if (!counter) return counter.takeError();
      llvm::APInt value;
      if (i + 1 == tokens.size() ||
          tokens[i + 1].getAsInteger(tokens[i + 1].starts_with("0x") ? 0 : 10, value)) {
        return llvm::createStringError(tokens[i] + " needs a count of 0 or more, as in " +
                                       tokens[i] + "=0");
      }
      wait.tightenBound(*counter, value.getLimitedValue());
    }
    std::vector<WaitInstruction> instructions = encodeWait(family, wait);
    if (const WaitFormat& first_format = family.getFormats().front();
        instructions.empty() && first_format.syntax == WaitFormat::Syntax::Named) {
      instructions.push_back(packWait(first_format, {}));
    }
    printWaits(**target, instructions, format_.isJson());
    return ExitStatus::Clean;
  }

 private:
  cl::list<std::string> values_{cl::Positional, cl::sub(*this),
                                cl::desc("[COUNTER=N...], as in vmcnt=0 'lgkmcnt(3)' store=1")};
  McpuOption mcpu_{*this, "The GPU"};
  FormatOption format_{*this};
};

}  // namespace

std::unique_ptr<Subcommand> makeEncodeCommand() { return std::make_unique<EncodeCommand>(); }

}  // namespace waitfuzz
