#include "llvm/ADT/StringExtras.h"

#include "src/cli/subcommand.h"
#include "src/report/rule_explanation.h"

namespace waitfuzz {
namespace {

class ExplainCommand : public Subcommand {
 public:
  ExplainCommand() : Subcommand("explain", "Describe a rule or a dispute that a finding names") {}

  const char* getExamples() const override {
    return "  waitfuzz explain HAZ-RAW\n"
           "  waitfuzz explain full-counter\n";
  }

  llvm::Expected<ExitStatus> runCommand() override {
    std::vector<std::string> explanations;
    for (const llvm::StringRef argument : names_) {
      // A finding's first line has them as "[RULE, disputed: NAME]", which may be pasted whole.
      llvm::SmallVector<llvm::StringRef> words;
      llvm::SplitString(argument, words, " \t\r\n[],:");
      llvm::erase(words, "disputed");
      for (const llvm::StringRef name : words) {
        if (const std::optional<Rule> rule = findRule(name)) {
          explanations.push_back(explainRule(*rule));
        } else if (const DisputeInfo* dispute = findDispute(name)) {
          explanations.push_back(explainDispute(*dispute));
        } else {
          return llvm::createStringError(
              "'" + name +
              "' is no rule id or dispute. `waitfuzz explain` lists the rules, and "
              "docs/hardware-model.md defines the ids that are never reported");
        }
      }
    }
    llvm::outs() << (explanations.empty() ? listRules() : llvm::join(explanations, "\n"));
    return ExitStatus::Clean;
  }

 private:
  cl::list<std::string> names_{cl::Positional, cl::sub(*this), cl::desc("[RULE...]")};
};

}  // namespace

std::unique_ptr<Subcommand> makeExplainCommand() { return std::make_unique<ExplainCommand>(); }

}  // namespace waitfuzz
