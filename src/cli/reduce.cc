#include <unistd.h>

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include "src/cli/case_options.h"
#include "src/cli/subcommand.h"
#include "src/reduce/edits.h"
#include "src/support/files.h"
#include "src/support/format.h"
#include "src/toolchain/tools.h"
#include "src/triage/case_replay.h"
#include "src/triage/lit_test.h"
#include "src/triage/triage.h"

namespace waitfuzz {
namespace {

class ReduceCommand : public Subcommand {
 public:
  ReduceCommand()
      : Subcommand("reduce", "Reduce a case, and write a lit test and a bug report for it") {}

  const char* getExamples() const override {
    return "  waitfuzz reduce --target codegen crash-5ba93c9d\n"
           "  waitfuzz reduce kernel.ll --mcpu gfx942 --compare llc-19\n";
  }

  llvm::Expected<ExitStatus> runCommand() override {
    if (llvm::Error error = tools_.applySelection()) return error;
    if (output_directory_.empty())
      return llvm::createStringError("--out requires a directory name");
    return cases_.forEachCase([&](const Case& test_case) { return reduceCase(test_case); });
  }

 private:
  llvm::Expected<ExitStatus> reduceCase(const Case& test_case) {
    // Inside the output directory, so that each result can be renamed atomically.
    const std::string temporary_directory =
        std::format("{}/.reducing-{}", output_directory_.getValue(), getpid());
    const FindingStore store(temporary_directory);
    const llvm::scope_exit clean_up([&] {
      std::ignore = llvm::sys::fs::remove_directories(temporary_directory);
      rmdir(output_directory_.c_str());  // Succeeds only if the directory is empty.
    });
    if (llvm::Error error = createDirectory(temporary_directory)) return error;
    Triage triage(*test_case.target, store, {}, test_case.program.options.target,
                  getTestedToolchain(), getStockToolchain());
    llvm::Expected<bool> reproduces =
        test_case.input.empty()
            ? triage.triageCase(test_case.program,
                                test_case.signature ? &*test_case.signature : nullptr)
            : triage.triageCase(test_case.input, 0);
    if (!reproduces) return reproduces.takeError();
    if (!*reproduces) {
      llvm::Expected<CaseResult> result = replayCase(test_case, strict_);
      if (!result) return result.takeError();
      llvm::outs() << replaceControlCharacters(result->text);
      if (result->status == ExitStatus::Failing)
        llvm::outs() << "This differs from the stored finding, which no longer reproduces.\n";
      return result->status;
    }

    ExitStatus status = ExitStatus::Clean;
    for (const std::string& parent_directory :
         {store.getConfirmedDirectory(), store.getUnconfirmedDirectory()}) {
      llvm::Expected<std::vector<StoredFinding>> stored_findings =
          loadStoredFindings(parent_directory);
      if (!stored_findings) return stored_findings.takeError();
      for (StoredFinding& stored_finding : *stored_findings) {
        if (llvm::Error error = moveToOutputDirectory(stored_finding)) return error;
        const bool is_confirmed = parent_directory == store.getConfirmedDirectory();
        printResult(test_case, stored_finding, is_confirmed);
        if (is_confirmed && isFailingLevel(stored_finding.level, strict_) &&
            !stored_finding.in_baseline)
          status = ExitStatus::Failing;
      }
    }
    return status;
  }

  // Appends a numeric suffix if a result with the same name already exists.
  llvm::Error moveToOutputDirectory(StoredFinding& stored_finding) const {
    const std::string base_path =
        output_directory_ + "/" + llvm::sys::path::filename(stored_finding.directory).str();
    std::string directory = base_path;
    for (int suffix = 2; llvm::sys::fs::exists(directory); ++suffix)
      directory = std::format("{}.{}", base_path, suffix);
    return moveFile(std::exchange(stored_finding.directory, directory), directory);
  }

  static void printResult(const Case& test_case, const StoredFinding& stored_finding,
                          bool is_confirmed) {
    std::string text;
    llvm::raw_string_ostream out(text);
    out << std::format("{}{}: {}\n", test_case.formatPrefix(),
                       waitfuzz::getName(stored_finding.level), stored_finding.signature)
        << llvm::expectedToOptional(readText(stored_finding.directory + "/" + kExplanationFile))
               .value_or("")
        << std::format("reduced: from {} operations to {}, in {:.1f} s\n",
                       countOperations(test_case.program.text),
                       countOperations(stored_finding.program.text), stored_finding.reduce_seconds)
        << formatBlameAndResults(stored_finding);
    if (!is_confirmed) out << "The stock tools do not reproduce it.\n";
    out << std::format("test: {0}/{1}\nreport: {0}/{2}\n", stored_finding.directory,
                       getLitTestName(*stored_finding.target), kBugReportFile);
    llvm::outs() << replaceControlCharacters(text);
  }

  CaseOptions cases_{*this};
  cl::opt<std::string> output_directory_{
      "out", cl::sub(*this), cl::init("waitfuzz-reduced"), cl::value_desc("directory"),
      cl::desc("The output directory for the findings (waitfuzz-reduced)")};
  ToolOptions tools_{*this, /*supports_compare=*/true};
  StrictOption strict_{*this};
};

}  // namespace

std::unique_ptr<Subcommand> makeReduceCommand() { return std::make_unique<ReduceCommand>(); }

}  // namespace waitfuzz
