#include <set>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

#include "src/cli/subcommand.h"

namespace waitfuzz {
namespace {

// bash splits a word at "=", so the option before a value is one or two words back.
constexpr const char* kScriptPrologue = R"sh(_waitfuzz() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices=
  [[ $word != = ]] || word=
  [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}
  case $COMP_CWORD,${COMP_WORDS[1]},$before,$word in
)sh";

constexpr const char* kScriptEpilogue = R"sh(  esac
  COMPREPLY=($(compgen -W "$choices" -- "$word"))
}
complete -o default -F _waitfuzz waitfuzz
)sh";

template <typename Range, typename GetName>
std::set<std::string> collectNames(const Range& range, GetName get_name) {
  std::set<std::string> names;
  for (const auto& element : range) names.emplace(std::invoke(get_name, element));
  return names;
}

void printCompletionCase(const llvm::Twine& pattern, const std::set<std::string>& choices) {
  llvm::outs() << "    " << pattern << ") choices='" << llvm::join(choices, " ") << "' ;;\n";
}

class CompletionCommand : public Subcommand {
 public:
  CompletionCommand() : Subcommand("completion", "Print a completion script for bash or zsh") {}

  const char* getExamples() const override { return "  source <(waitfuzz completion bash)\n"; }

  llvm::Expected<ExitStatus> runCommand() override {
    if (shell_ != "bash" && shell_ != "zsh")
      return llvm::createStringError("specify the shell: bash or zsh");
    if (shell_ == "zsh") llvm::outs() << "autoload -U bashcompinit && bashcompinit\n";
    llvm::outs() << kScriptPrologue;
    std::set<std::string> commands =
        collectNames(cl::getRegisteredSubcommands(), &SubCommand::getName);
    commands.erase("");
    printCompletionCase("1,*,-*", {"--help", "--version"});
    printCompletionCase("1,*", commands);
    printCompletionCase("*,--mcpu,*", collectNames(getTargets(), &Target::name));
    printCompletionCase("*,--engine,*", {"afl", "libfuzzer"});
    printCompletionCase("*,check,--format,* | *,verify,--format,*", {"json", "sarif", "text"});
    printCompletionCase("*,--format,*", {"json", "text"});
    for (const SubCommand* command : cl::getRegisteredSubcommands()) {
      if (command->getName().empty()) continue;
      std::set<std::string> options;
      for (const auto& [name, option] : command->OptionsMap) {
        if (option->getOptionHiddenFlag() == cl::NotHidden)
          options.insert((name.size() == 1 ? "-" : "--") + name.str());
      }
      printCompletionCase("*," + command->getName() + ",*,-*", options);
    }
    printCompletionCase(
        "*,fuzz,--out,* | *,fuzz,--known,* | *,fuzz,--*compiler,* | *,fuzz,--compare,* | "
        "*,fuzz,--mlir-opt,*",
        {});
    printCompletionCase("*,--target,* | *,fuzz,*",
                        collectNames(getFuzzTargets(), &FuzzTarget::name));
    printCompletionCase("*,explain,*", collectNames(kRules, getId));
    printCompletionCase("2,completion,*", {"bash", "zsh"});
    llvm::outs() << kScriptEpilogue;
    return ExitStatus::Clean;
  }

 private:
  cl::opt<std::string> shell_{cl::Positional, cl::sub(*this), cl::desc("bash|zsh")};
};

}  // namespace

std::unique_ptr<Subcommand> makeCompletionCommand() {
  return std::make_unique<CompletionCommand>();
}

}  // namespace waitfuzz
