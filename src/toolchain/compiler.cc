#include "src/toolchain/compiler.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

#include "src/support/format.h"
#include "src/support/install_paths.h"
#include "src/toolchain/toolchain.h"

namespace waitfuzz {

namespace {

// SelectionDAG compiles an unknown intrinsic as a call. Returns its name, or an empty string.
llvm::StringRef findCalledIntrinsic(llvm::StringRef assembly) {
  for (size_t position = 0; (position = assembly.find("llvm.", position)) != llvm::StringRef::npos;
       ++position) {
    const llvm::StringRef remaining_text = assembly.substr(position);
    const llvm::StringRef name =
        remaining_text.take_while([](char c) { return llvm::isAlnum(c) || c == '.' || c == '_'; });
    // These are the variables of the LDS lowering.
    const bool is_variable =
        name.contains(".dynlds") ||
        llvm::any_of(std::array{"module.", "kernel.", "lds.", "sw.lds."}, [&](const char* prefix) {
          return name.starts_with(std::string("llvm.amdgcn.") + prefix);
        });
    if (!is_variable && remaining_text.drop_front(name.size()).starts_with("@") &&
        llvm::isSpace(assembly[position - (position == 0 ? 0 : 1)]))
      return name;
  }
  return "";
}

// llc only warns about an unknown GPU, and compiles for another. Returns its name, or an empty
// string.
llvm::StringRef findUnknownGpu(llvm::StringRef messages) {
  const auto [before, after] = messages.split("' is not a recognized processor");
  return after.empty() ? "" : before.rsplit('\'').second;
}

}  // namespace

std::string getStockToolPath(const char* name) { return getInstallPaths().llvm_tools + "/" + name; }

llvm::Expected<std::string> findExecutable(const std::string& path) {
  const llvm::ErrorOr<std::string> found = path.empty()
                                               ? std::make_error_code(std::errc::invalid_argument)
                                               : llvm::sys::findProgramByName(path);
  llvm::SmallString<128> absolute_path(found ? *found : path);
  if (!llvm::sys::fs::can_execute(absolute_path))
    return llvm::createStringError("'" + path + "' is not an executable file");
  std::ignore = llvm::sys::fs::make_absolute(absolute_path);
  return std::string(absolute_path);
}

llvm::Expected<Compiler> Compiler::fromPath(const std::string& path) {
  llvm::Expected<std::string> executable = findExecutable(path);
  if (!executable) return executable.takeError();
  const std::string version_output =
      llvm::expectedToOptional(runTool({*executable, "--version"}, "")).value_or("");
  int release = 0;
  const bool is_clang = llvm::StringRef(version_output).contains("clang version ");
  if (!llvm::StringRef(version_output)
           .split(is_clang ? "clang version " : "LLVM version ")
           .second.consumeInteger(10, release)) {
    return Compiler(*executable, release, is_clang);
  }
  // A wrapper script may not forward --version.
  const Compiler wrapper(*executable, kLinkedRelease, /*is_clang=*/false);
  if (llvm::Error error = wrapper.runSmokeTest(/*may_crash=*/false)) return error;
  return wrapper;
}

llvm::Error Compiler::runSmokeTest(bool may_crash) const {
  llvm::Expected<BackendOutput> output =
      compileJob({kEmptyKernel, false, {findTarget(kSmokeTestGpu)}});
  if (output && llvm::StringRef(output->assembly).contains("s_endpgm"))
    return llvm::Error::success();
  std::string reason = output ? "it emits no assembly for an empty kernel" : "";
  llvm::handleAllErrors(
      output.takeError(),
      [&](const CompilerCrash& crash) {
        if (!may_crash || crash.isTimeout()) reason = extractCrashSummary(crash.message());
      },
      [&](const llvm::ErrorInfoBase& error) { reason = error.message().substr(0, 500); });
  if (reason.empty()) return llvm::Error::success();
  return llvm::createStringError(path_ + " is not a working llc or clang for AMD GPUs: " + reason);
}

Compiler Compiler::getStockCompiler() {
  return {getStockToolPath("llc"), kLinkedRelease, /*is_clang=*/false};
}

void Compiler::addFlag(Command& command, const std::string& flag) const {
  if (is_clang_) command.emplace_back("-mllvm");
  command.push_back(flag);
}

Command Compiler::makeCommand(const CompileOptions& options, bool is_mir) const {
  const std::string mcpu = "-mcpu=" + std::string(options.target->name);
  Command command = {path_, "-mtriple=" + options.triple, mcpu};
  if (is_clang_) {
    command = {path_,
               "-x",
               "ir",
               "--target=" + options.triple,
               mcpu,
               "-nogpulib",
               "-w",
               "-S",
               "-fno-discard-value-names",
               "-fno-crash-diagnostics",
               "-Xclang",
               "-disable-llvm-passes"};
    for (const llvm::StringRef feature : llvm::split(options.features, ',')) {
      if (!feature.empty())
        command.insert(command.end(), {"-Xclang", "-target-feature", "-Xclang", feature.str()});
    }
  } else if (!options.features.empty()) {
    command.push_back("-mattr=" + options.features);
  }
  if (is_mir) command.emplace_back("-x=mir");
  command.push_back(std::format("-O{}", options.opt_level));
  if (options.global_isel) addFlag(command, "-global-isel");
  for (const std::string& flag : options.flags) addFlag(command, flag);
  if (is_clang_) command.insert(command.end(), {"-o", "-", "-"});
  return command;
}

llvm::Expected<BackendOutput> Compiler::compileJob(const BackendJob& job) const {
  if (job.is_mir && !canReadMir())
    return llvm::createStringError(path_ + " is a clang, which cannot read MIR");
  llvm::Expected<BackendOutput> output = runCommand(job);
  std::optional<BackendOutput> retry_output;
  // GlobalISel crashes on an unknown intrinsic.
  if (output.errorIsA<CompilerCrash>() && job.options.global_isel) {
    BackendJob retry_job = job;
    retry_job.options.global_isel = false;
    retry_output = llvm::expectedToOptional(runCommand(retry_job));
  }
  const llvm::StringRef intrinsic = findCalledIntrinsic(
      output ? output->assembly : (retry_output ? retry_output->assembly : llvm::StringRef()));
  if (intrinsic.empty()) return output;
  llvm::consumeError(output.takeError());
  return makeMissingIntrinsicError(release_, intrinsic);
}

llvm::Expected<BackendOutput> Compiler::runCommand(const BackendJob& job) const {
  Command command = makeCommand(job.options, job.is_mir);
  if (!job.snapshot_before.empty()) addFlag(command, "-print-before=" + job.snapshot_before);
  BackendOutput output;
  llvm::Error error = runTool(command, job.program, &output.snapshots, job.timeout_seconds)
                          .moveInto(output.assembly);
  if (const llvm::StringRef gpu = findUnknownGpu(output.snapshots); !gpu.empty()) {
    llvm::consumeError(std::move(error));
    return llvm::make_error<UnsupportedProgram>(path_ + " does not know " + gpu.str());
  }
  if (error) return error;
  return output;
}

}  // namespace waitfuzz
