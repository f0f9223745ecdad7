#include <csignal>
#include <cstdlib>
#include <memory>
#include <tuple>

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

#include "src/cli/subcommand.h"

namespace waitfuzz {
namespace {

// Returns the end of the help text, with all examples of the subcommand `name`, or the first
// example of each subcommand if none has that name.
std::string formatHelpEpilogue(llvm::ArrayRef<std::unique_ptr<Subcommand>> commands,
                               llvm::StringRef name) {
  std::string examples;
  for (const std::unique_ptr<Subcommand>& command : commands) {
    if (command->getName() == name) {
      examples = command->getExamples();
      break;
    }
    examples.append(llvm::StringRef(command->getExamples()).split('\n').first).append("\n");
  }
  return "\nEXAMPLES:\n\n" + examples +
         "\nEXIT STATUS: 0 clean, 1 a failing finding, 2 bad usage or input, 3 something "
         "unchecked\n";
}

void handleOutOfMemory(void*, const char*, bool) {
  llvm::errs() << "waitfuzz: error: out of memory\n";
  std::_Exit(static_cast<int>(ExitStatus::BadInput));
}

llvm::Expected<ExitStatus> runCommandLine(int argc, char** argv) {
  // Under `bazel run`, resolve relative paths against the user's working directory.
  if (const char* working_directory = std::getenv("BUILD_WORKING_DIRECTORY")) {
    if (const std::error_code error = llvm::sys::fs::set_current_path(working_directory)) {
      return llvm::createFileError(working_directory, error);
    }
  }
  const std::unique_ptr<Subcommand> commands[] = {
      makeFuzzCommand(),   makeCheckCommand(),  makeVerifyCommand(),
      makeReproCommand(),  makeReduceCommand(), makeExplainCommand(),
      makeEncodeCommand(), makeDecodeCommand(), makeCompletionCommand()};
  const std::string epilogue = formatHelpEpilogue(commands, argc > 1 ? argv[1] : "");
  const cl::extrahelp help(epilogue);
  cl::HideUnrelatedOptions(llvm::ArrayRef<const cl::OptionCategory*>());
  cl::SetVersionPrinter([](llvm::raw_ostream& out) {
    out << "waitfuzz 0.1.0, linked with LLVM " LLVM_VERSION_STRING "\n";
  });
  if (!cl::ParseCommandLineOptions(
          argc, argv, "Finds wrong wait counts in LLVM's and MLIR's code for AMD GPUs\n",
          &llvm::errs())) {
    return ExitStatus::BadInput;
  }
  std::string names;
  for (const std::unique_ptr<Subcommand>& command : commands) {
    if (*command) return command->runCommand();
    names += " " + command->getName().str();
  }
  return llvm::createStringError("specify a subcommand:" + names + ". --help describes them");
}

}  // namespace
}  // namespace waitfuzz

int main(int argc, char** argv) {
  llvm::install_bad_alloc_error_handler(waitfuzz::handleOutOfMemory);
  llvm::install_out_of_memory_new_handler();
  // A write that exceeds the file size limit then returns an error that can be reported.
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);
  llvm::Expected<waitfuzz::ExitStatus> status = waitfuzz::runCommandLine(argc, argv);
  llvm::Error error = llvm::joinErrors(status.takeError(), waitfuzz::flushOutput());
  if (!error) return static_cast<int>(*status);
  waitfuzz::printError(llvm::toString(std::move(error)));
  return static_cast<int>(waitfuzz::ExitStatus::BadInput);
}
