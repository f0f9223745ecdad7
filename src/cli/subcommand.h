// The base class and the options that the subcommands share.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/Threading.h"

#include "oracles/target.h"
#include "src/fuzz_targets/fuzz_target.h"
#include "src/report/exit_status.h"

namespace waitfuzz {

namespace cl = llvm::cl;

// A subclass declares its options as members, with cl::sub(*this).
class Subcommand : public cl::SubCommand {
 public:
  Subcommand(const char* name, const char* description) : cl::SubCommand(name, description) {}
  Subcommand(const Subcommand&) = delete;
  Subcommand& operator=(const Subcommand&) = delete;
  virtual ~Subcommand() = default;

  // An error is printed, and gives ExitStatus::BadInput.
  virtual llvm::Expected<ExitStatus> runCommand() = 0;
  // Returns the example lines for the end of the subcommand's --help.
  virtual const char* getExamples() const = 0;
};

std::unique_ptr<Subcommand> makeFuzzCommand();
std::unique_ptr<Subcommand> makeCheckCommand();
std::unique_ptr<Subcommand> makeVerifyCommand();
std::unique_ptr<Subcommand> makeReproCommand();
std::unique_ptr<Subcommand> makeReduceCommand();
std::unique_ptr<Subcommand> makeExplainCommand();
std::unique_ptr<Subcommand> makeEncodeCommand();
std::unique_ptr<Subcommand> makeDecodeCommand();
std::unique_ptr<Subcommand> makeCompletionCommand();

class McpuOption : public cl::opt<std::string> {
 public:
  McpuOption(Subcommand& command, const char* description)
      : opt("mcpu", cl::sub(command), cl::value_desc("gfx"), cl::desc(description)) {}

  // Returns null if the option is not specified. Accepts any letter case, LLVM's aliases and target
  // ids.
  llvm::Expected<const Target*> findSelectedTarget() const;
  llvm::Expected<const Target*> requireTarget() const;
};

class MattrOption : public cl::opt<std::string> {
 public:
  explicit MattrOption(Subcommand& command)
      : opt("mattr", cl::sub(command), cl::value_desc("+a,-b"),
            cl::desc("Target features, as for llc")) {}

  // Returns the features of --mattr, after those of a target id in `mcpu`. Fails on a feature that
  // LLVM does not define.
  llvm::Expected<std::string> parseFeatures(const McpuOption& mcpu) const;
};

class JobsOption : public cl::opt<unsigned> {
 public:
  JobsOption(Subcommand& command, const char* description)
      : opt("jobs", cl::sub(command), cl::value_desc("n"),
            cl::init(llvm::hardware_concurrency().compute_thread_count()), cl::desc(description)) {}

  llvm::Error validateRange() const;
};

class ToolOptions {
 public:
  // If `supports_compare` is true, adds --compare: more compilers to check each finding with.
  explicit ToolOptions(Subcommand& command, bool supports_compare = false)
      : compilers_("compiler", cl::sub(command), cl::value_desc("path"),
                   cl::desc("An llc or clang of release 17 or later, instead of the linked LLVM")),
        baseline_("baseline-compiler", cl::sub(command), cl::value_desc("path"),
                  cl::desc("Fail only on regressions relative to this compiler")),
        mlir_opt_("mlir-opt", cl::sub(command), cl::value_desc("path"),
                  cl::desc("An mlir-opt, instead of the linked MLIR")) {
    if (supports_compare)
      compared_compilers_.emplace(
          "compare", cl::sub(command), cl::value_desc("path"),
          cl::desc("Another compiler to check findings with. May be repeated"));
  }

  // Selects the tools for this process and for the fuzzers that it starts.
  llvm::Error applySelection() const;

 private:
  cl::list<std::string> compilers_;
  cl::opt<std::string> baseline_;
  cl::opt<std::string> mlir_opt_;
  std::optional<cl::list<std::string>> compared_compilers_;
};

class FormatOption : public cl::opt<ReportFormat> {
 public:
  explicit FormatOption(Subcommand& command, bool supports_sarif = false)
      : opt("format", cl::sub(command), cl::desc("The output format"),
            cl::values(clEnumValN(ReportFormat::Text, "text", "Plain text (the default)"),
                       clEnumValN(ReportFormat::Json, "json", "One JSON object"))) {
    if (supports_sarif)
      getParser().addLiteralOption("sarif", ReportFormat::Sarif,
                                   "SARIF 2.1.0, for code review tools");
  }

  bool isJson() const { return getValue() == ReportFormat::Json; }
};

class StrictOption : public cl::opt<bool> {
 public:
  explicit StrictOption(Subcommand& command)
      : opt("strict", cl::sub(command), cl::desc("Fail on disputed findings too")) {}
};

// Returns an error if any write to standard output has failed.
llvm::Error flushOutput();

// Returns the default fuzz targets if `names` is empty.
llvm::Expected<std::vector<const FuzzTarget*>> findFuzzTargets(llvm::ArrayRef<std::string> names);

}  // namespace waitfuzz
