// An llc or clang executable of any release.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "llvm/Support/Error.h"

#include "src/support/process.h"
#include "src/toolchain/backend.h"

namespace waitfuzz {

class Compiler {
 public:
  // Identifies the executable with --version. A `path` without a directory is searched for in PATH.
  static llvm::Expected<Compiler> fromPath(const std::string& path);
  // The llc of the linked LLVM.
  static Compiler getStockCompiler();

  const std::string& getPath() const { return path_; }
  int getRelease() const { return release_; }
  bool canReadMir() const { return !is_clang_; }

  // Fails if the compiler cannot compile an empty kernel.
  llvm::Error runSmokeTest(bool may_crash) const;

  // The command reads standard input and writes standard output.
  Command makeCommand(const CompileOptions& options, bool is_mir) const;
  llvm::Expected<BackendOutput> compileJob(const BackendJob& job) const;

 private:
  Compiler(std::string path, int release, bool is_clang)
      : path_(std::move(path)), release_(release), is_clang_(is_clang) {}

  llvm::Expected<BackendOutput> runCommand(const BackendJob& job) const;
  void addFlag(Command& command, const std::string& flag) const;

  std::string path_;
  int release_;
  bool is_clang_;
};

// Resolves `path` to the absolute path of an executable.
llvm::Expected<std::string> findExecutable(const std::string& path);

// Returns the path of the tool `name` of the linked LLVM.
std::string getStockToolPath(const char* name);

}  // namespace waitfuzz
