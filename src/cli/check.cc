#include <atomic>
#include <chrono>
#include <mutex>

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Parallel.h"
#include "llvm/Support/Process.h"

#include "src/check/file_check.h"
#include "src/cli/subcommand.h"
#include "src/lift/recovery.h"

namespace waitfuzz {
namespace {

// Prints nothing during the first second on a terminal, or the first 5 seconds otherwise.
class CheckProgressPrinter {
 public:
  CheckProgressPrinter() = default;
  CheckProgressPrinter(const CheckProgressPrinter&) = delete;
  CheckProgressPrinter& operator=(const CheckProgressPrinter&) = delete;
  ~CheckProgressPrinter() {
    if (has_printed_ && is_terminal_) llvm::errs() << kClearLine;
  }

  void recordFunction(size_t instruction_count) {
    const std::scoped_lock lock(mutex_);
    ++function_count_;
    instruction_count_ += instruction_count;
    if (Clock::now() < next_print_time_) return;
    next_print_time_ =
        Clock::now() + (is_terminal_ ? std::chrono::milliseconds(250) : std::chrono::seconds(5));
    has_printed_ = true;
    llvm::errs() << llvm::formatv("{0}checked {1:N} functions, {2:N} instructions{3}",
                                  is_terminal_ ? kClearLine : "", function_count_,
                                  instruction_count_, is_terminal_ ? "" : "\n");
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::mutex mutex_;
  bool is_terminal_ = llvm::sys::Process::StandardErrIsDisplayed();
  bool has_printed_ = false;
  Clock::time_point next_print_time_ = Clock::now() + std::chrono::seconds(is_terminal_ ? 1 : 5);
  uint64_t function_count_ = 0;
  uint64_t instruction_count_ = 0;
};

class CheckCommand : public Subcommand {
 public:
  CheckCommand()
      : Subcommand(
            "check",
            "Check final code: assembly, listings, code objects, bundles, libraries, directories") {
  }

  const char* getExamples() const override {
    return "  waitfuzz check kernel.s --mcpu gfx942\n"
           "  waitfuzz check librocrand.so --format json\n";
  }

  llvm::Expected<ExitStatus> runCommand() override {
    CheckOptions options{.assembler = {.include_directories = include_directories_},
                         .strict = strict_};
    if (llvm::Error error = mcpu_.findSelectedTarget().moveInto(options.assembler.target))
      return error;
    if (llvm::Error error = mattr_.parseFeatures(mcpu_).moveInto(options.assembler.features))
      return error;
    if (llvm::Error error = jobs_.validateRange()) return error;
    for (const llvm::StringRef definition : symbols_) {
      const auto [name, digits] = definition.split('=');
      int64_t value = 0;
      if (name.empty() || digits.getAsInteger(0, value)) {
        return llvm::createStringError("--defsym takes NAME=NUMBER, not '" + definition + "'");
      }
      options.assembler.symbols.emplace_back(name, value);
    }
    if (paths_.empty()) {
      if (llvm::sys::Process::StandardInIsUserInput())
        return llvm::createStringError("specify a file or a directory, or - for standard input");
      paths_.push_back("-");
    }
    enableCrashRecovery();
    llvm::parallel::strategy = llvm::hardware_concurrency(jobs_);
    Report report;
    {
      CheckProgressPrinter progress;
      options.on_function = [&](size_t instruction_count) {
        progress.recordFunction(instruction_count);
      };
      report = checkPaths(paths_, options);
    }
    printReport(report, format_);
    return computeExitStatus(report, strict_);
  }

 private:
  cl::list<std::string> paths_{cl::Positional, cl::sub(*this), cl::desc("FILE...")};
  McpuOption mcpu_{*this, "The GPU, if a file specifies none. In a bundle, check only its code"};
  MattrOption mattr_{*this};
  cl::list<std::string> include_directories_{"I", cl::sub(*this), cl::Prefix,
                                             cl::value_desc("directory"),
                                             cl::desc("Add a search directory for .include")};
  cl::list<std::string> symbols_{"defsym", cl::sub(*this), cl::value_desc("name=number"),
                                 cl::desc("Defines a symbol for the assembler")};
  JobsOption jobs_{*this, "Threads to use (one for each core)"};
  StrictOption strict_{*this};
  FormatOption format_{*this, /*supports_sarif=*/true};
};

}  // namespace

std::unique_ptr<Subcommand> makeCheckCommand() { return std::make_unique<CheckCommand>(); }

}  // namespace waitfuzz
