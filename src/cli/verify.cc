
#include "src/cli/backend_options.h"
#include "src/cli/subcommand.h"
#include "src/support/files.h"
#include "src/verify/isolated_verify.h"

namespace waitfuzz {
namespace {

class VerifyCommand : public Subcommand {
 public:
  VerifyCommand()
      : Subcommand(
            "verify",
            "Compile a .ll, .bc, .mir or .mlir file, and validate the output against the source") {}

  const char* getExamples() const override {
    return "  waitfuzz verify kernel.ll --mcpu gfx942\n"
           "  waitfuzz verify kernel.ll --mcpu gfx1200 --slack -- -global-isel\n";
  }

  llvm::Expected<ExitStatus> runCommand() override {
    VerifyRequest request{.slack = slack_, .strict = strict_, .assembly_path = assembly_path_};
    std::vector<std::string> paths;
    if (llvm::Error error = backend_.parseArguments(arguments_, paths).moveInto(request.options))
      return error;
    if (paths.empty())
      return llvm::createStringError(
          "specify a .ll, .bc, .mir or .mlir file, or - for standard input");
    if (paths.size() > 1)
      return llvm::createStringError(
          "`verify` takes one file, and then flags for the backend after --");
    request.path = paths.front();
    if (llvm::Error error = tools_.applySelection()) return error;

    if (isSameFile(request.path, assembly_path_))
      return llvm::createStringError("--save-asm would overwrite the input, " + assembly_path_);

    llvm::Expected<VerifyOutput> output = verifyIsolated(request, format_);
    if (!output) return output.takeError();
    // If the assembly goes to standard output, the report goes to standard error.
    const bool prints_assembly = isStandardOutput(assembly_path_);
    llvm::errs() << output->messages;
    (prints_assembly ? llvm::errs() : llvm::outs()) << output->report;
    if (prints_assembly) {
      llvm::outs() << output->assembly;
    } else if (!assembly_path_.empty() && !output->assembly.empty()) {
      if (llvm::Error error = writeFile(assembly_path_, output->assembly)) return error;
    }
    return output->status;
  }

 private:
  cl::list<std::string> arguments_{cl::Positional, cl::sub(*this), cl::desc("FILE [-- LLC_FLAGS]")};
  BackendOptions backend_{*this};
  cl::opt<bool> slack_{"slack", cl::sub(*this),
                       cl::desc("Also list waits that are stronger than needed")};
  cl::opt<std::string> assembly_path_{"save-asm", cl::sub(*this), cl::value_desc("file"),
                                      cl::desc("Save the assembly that the report refers to")};
  ToolOptions tools_{*this};
  StrictOption strict_{*this};
  FormatOption format_{*this, /*supports_sarif=*/true};
};

}  // namespace

std::unique_ptr<Subcommand> makeVerifyCommand() { return std::make_unique<VerifyCommand>(); }

}  // namespace waitfuzz
