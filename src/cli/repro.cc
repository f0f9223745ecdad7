#include "src/cli/case_options.h"
#include "src/cli/subcommand.h"
#include "src/support/json.h"
#include "src/triage/case_replay.h"

namespace waitfuzz {
namespace {

class ReproCommand : public Subcommand {
 public:
  ReproCommand() : Subcommand("repro", "Replay a finding directory or an engine's crash file") {}

  const char* getExamples() const override {
    return "  waitfuzz repro waitfuzz-out/findings/weak-vscnt+store\n"
           "  waitfuzz repro --target pass crash-5ba93c9d\n";
  }

  llvm::Expected<ExitStatus> runCommand() override {
    if (llvm::Error error = tools_.applySelection()) return error;
    CaseResult combined_result{};
    llvm::Expected<ExitStatus> status =
        cases_.forEachCase([&](const Case& test_case) -> llvm::Expected<ExitStatus> {
          llvm::Expected<CaseResult> result = replayCase(test_case, strict_);
          if (!result) return result.takeError();
          if (!format_.isJson()) llvm::outs() << replaceControlCharacters(result->text);
          std::ranges::move(result->findings, std::back_inserter(combined_result.findings));
          std::ranges::move(result->unchecked, std::back_inserter(combined_result.unchecked));
          combined_result.function_count += result->function_count;
          combined_result.instruction_count += result->instruction_count;
          return result->status;
        });
    if (status && format_.isJson()) printJsonReport(std::move(combined_result));
    return status;
  }

 private:
  void printJsonReport(CaseResult combined_result) const {
    const auto count_level = [&](Level level) {
      return llvm::count_if(combined_result.findings, [&](const llvm::json::Value& finding) {
        return finding.getAsObject()->getString("level") ==
               llvm::StringRef(waitfuzz::getName(level));
      });
    };
    llvm::json::Object summary{{"functions", combined_result.function_count},
                               {"instructions", combined_result.instruction_count},
                               {"hazards", count_level(Level::Hazard)},
                               {"crashes", count_level(Level::Crash)},
                               {"disputed", count_level(Level::Disputed)},
                               {"unchecked", combined_result.unchecked.size()}};
    llvm::json::Array errors;
    for (const std::string& error : cases_.getErrors()) errors.push_back(toJsonString(error));
    llvm::outs() << toText(llvm::json::Object{{"version", kFormatVersion},
                                              {"findings", std::move(combined_result.findings)},
                                              {"unchecked", std::move(combined_result.unchecked)},
                                              {"errors", std::move(errors)},
                                              {"summary", std::move(summary)}});
  }

  CaseOptions cases_{*this};
  ToolOptions tools_{*this};
  StrictOption strict_{*this};
  FormatOption format_{*this};
};

}  // namespace

std::unique_ptr<Subcommand> makeReproCommand() { return std::make_unique<ReproCommand>(); }

}  // namespace waitfuzz
