#include "src/campaign/engine.h"

#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>
#include <random>
#include <set>
#include <thread>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SHA1.h"

#include "src/support/files.h"
#include "src/support/format.h"
#include "src/support/install_paths.h"
#include "src/toolchain/tools.h"

namespace waitfuzz {
namespace {

using namespace std::chrono_literals;

// An external compiler has its own timeout, and runs several times for one input.
unsigned getInputTimeoutSeconds() {
  return getTestedToolchain().isLinked() ? kDefaultTimeoutSeconds : 20 * kDefaultTimeoutSeconds;
}

std::string getLibFuzzerBinary(const FuzzTarget& target) {
  return std::format("{}/{}_fuzzer", getInstallPaths().fuzzers, target.name);
}

std::string getSeedDirectory(const EngineOptions& engine_options) {
  return std::format("{}/{}", getInstallPaths().seeds, engine_options.target.name);
}

class LibFuzzer : public Engine {
 public:
  explicit LibFuzzer(EngineOptions options) : options_(std::move(options)) {}

  llvm::Expected<Command> prepareCommand(uint32_t seed) override {
    batch_seed_ = std::to_string(seed);
    Command command = {getLibFuzzerBinary(options_.target), std::format("-seed={}", seed),
                       std::format("-max_len={}", options_.target.getMaxInputSize()),
                       // Bugs need several interacting operations, so inputs start and stay large.
                       "-len_control=0", "-reduce_inputs=0",
                       std::format("-timeout={}", getInputTimeoutSeconds()),
                       "-report_slow_units=3600",
                       std::format("-artifact_prefix={}{}{}-", options_.pending_prefix,
                                   kBatchSeedMarker, batch_seed_),
                       options_.corpus_directory};
    if (options_.campaign_options.use_seeds &&
        llvm::sys::fs::is_directory(getSeedDirectory(options_)))
      command.push_back(getSeedDirectory(options_));
    return command;
  }

  // Only the linked tools get a batch seed. AFL++ never does, since it requires each input to
  // behave deterministically.
  void configureProcess() const override {
    if (getTestedToolchain().isLinked() && getSelectedTools().mlir_opt.empty())
      setenv(kBatchSeedVariable, batch_seed_.c_str(), /*overwrite=*/1);
  }

 private:
  EngineOptions options_;
  std::string batch_seed_;
};

class Afl : public Engine {
 public:
  explicit Afl(EngineOptions options) : options_(std::move(options)) {}

  llvm::Expected<Command> prepareCommand(uint32_t seed) override {
    // Recover the inputs that a killed run had found.
    if (llvm::Error error = importAllInputs()) return error;
    std::ignore = llvm::sys::fs::remove_directories(options_.work_directory);
    imported_files_.clear();
    if (llvm::Error error = createDirectory(options_.work_directory)) return error;
    // AFL++ cannot start from an empty corpus, and is slow to extend an input or change its GPU.
    constexpr size_t kMinCorpusSize = 100;
    std::mt19937 random(seed);
    for (size_t input_count = listDirectory(options_.corpus_directory).size();
         input_count < kMinCorpusSize; ++input_count) {
      std::string input(Input::kHeaderSize + random() % options_.target.getMaxInputSize() / 2, 0);
      std::ranges::generate(input, std::ref(random));
      if (llvm::Error error = addToCorpus(input)) return error;
    }
    for (const std::string& file :
         listDirectory(options_.campaign_options.use_seeds ? getSeedDirectory(options_) : "")) {
      if (llvm::Error error = copyToCorpus(file)) return error;
    }
    const std::string binary =
        std::format("{}/{}_fuzzer", options_.work_directory, options_.target.name);
    if (const std::error_code error =
            llvm::sys::fs::create_link(getInstallPaths().afl_fuzzer, binary))
      return llvm::createFileError(binary, error);
    llvm::Expected<std::string> afl_fuzz_path = findExecutable("afl-fuzz");
    if (!afl_fuzz_path) return afl_fuzz_path.takeError();
    // The worker process is orphaned when afl-fuzz exits. Reap it, so that its CPU time is counted.
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    // A main instance does not trim inputs, and imports those that other jobs add to the corpus.
    return Command{*afl_fuzz_path,
                   "-i",
                   options_.corpus_directory,
                   "-o",
                   options_.work_directory,
                   "-M",
                   "main",
                   "-F",
                   options_.corpus_directory,
                   "-s",
                   std::format("{}", seed),
                   "-G",
                   std::format("{}", options_.target.getMaxInputSize()),
                   "-t",
                   std::format("{}", 1000 * getInputTimeoutSeconds()),
                   "--",
                   binary};
  }

  void configureProcess() const override {
    // afl-fuzz terminates its children and frees its shared memory only on a catchable signal.
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    for (const char* name : {"AFL_FAST_CAL", "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES",
                             "AFL_NO_AFFINITY", "AFL_NO_COLOR", "AFL_NO_UI", "AFL_SKIP_CPUFREQ"})
      setenv(name, "1", /*overwrite=*/0);
    setenv("ASAN_OPTIONS", "abort_on_error=1:symbolize=0", /*overwrite=*/1);
  }

  llvm::Error collectInputs() override {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_collection_time_) return llvm::Error::success();
    next_collection_time_ = now + 500ms;
    return importAllInputs();
  }

  void setPaused(ChildProcess& fuzzer, bool is_paused) const override {
    fuzzer.sendSignal(is_paused ? SIGSTOP : SIGCONT);
  }

  llvm::Error stopFuzzer(ChildProcess& fuzzer) override {
    fuzzer.sendSignal(SIGTERM);
    if (fuzzer.waitForExit(5s)) {
      for (int attempt_count = 0; attempt_count < 100 && waitpid(-1, nullptr, WNOHANG) >= 0;
           ++attempt_count)
        std::this_thread::sleep_for(10ms);
    }
    return importAllInputs();
  }

 private:
  // Names the file after the SHA-1 of `input`, as libFuzzer does.
  llvm::Error addToCorpus(const std::string& input) const {
    const std::string file =
        options_.corpus_directory + "/" +
        llvm::toHex(llvm::SHA1::hash(llvm::arrayRefFromStringRef(input)), /*LowerCase=*/true);
    if (llvm::sys::fs::exists(file)) return llvm::Error::success();
    // afl-fuzz aborts if a corpus file disappears, so the temporary file is outside the corpus.
    const std::string temporary_file = options_.work_directory + "/draft";
    if (llvm::Error error = writeFile(temporary_file, input)) return error;
    return moveFile(temporary_file, file);
  }

  llvm::Error copyToCorpus(const std::string& file) const {
    llvm::Expected<std::string> input = readFile(file);
    if (!input) return input.takeError();
    return input->empty() ? llvm::Error::success() : addToCorpus(*input);
  }

  llvm::Error importAllInputs() {
    for (const llvm::StringRef subdirectory : {"queue", "crashes", "hangs"}) {
      for (const std::string& file :
           listDirectory(options_.work_directory + "/main/" + subdirectory.str())) {
        const llvm::StringRef name = llvm::sys::path::filename(file);
        uint64_t size = 0;
        // An empty file may still be being written.
        if (!name.starts_with("id") || imported_files_.contains(file) ||
            llvm::sys::fs::file_size(file, size) || size == 0)
          continue;
        imported_files_.insert(file);
        const std::string pending_path =
            options_.pending_prefix + "hit-" + (subdirectory + "-" + name.split(',').first).str();
        if (llvm::Error error =
                subdirectory == "queue" ? copyToCorpus(file) : moveFile(file, pending_path))
          return error;
      }
    }
    return llvm::Error::success();
  }

  EngineOptions options_;
  std::set<std::string> imported_files_;
  std::chrono::steady_clock::time_point next_collection_time_;
};

}  // namespace

std::unique_ptr<Engine> Engine::createEngine(EngineOptions engine_options) {
  if (engine_options.campaign_options.use_afl)
    return std::make_unique<Afl>(std::move(engine_options));
  return std::make_unique<LibFuzzer>(std::move(engine_options));
}

llvm::Error Engine::checkInstalled(const CampaignOptions& options) {
  if (options.use_afl && !llvm::expectedToOptional(findExecutable("afl-fuzz")))
    return llvm::createStringError("--engine afl needs afl-fuzz on the path. Install AFL++");
  for (const FuzzTarget* target : options.targets) {
    const std::string binary =
        options.use_afl ? getInstallPaths().afl_fuzzer : getLibFuzzerBinary(*target);
    if (!llvm::sys::fs::can_execute(binary))
      return llvm::createStringError(binary +
                                     " is missing. Build it: tools/bazel build //:waitfuzz");
  }
  return llvm::Error::success();
}

}  // namespace waitfuzz
