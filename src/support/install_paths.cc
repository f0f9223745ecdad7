#include "src/support/install_paths.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace waitfuzz {

const InstallPaths& getInstallPaths() {
  static const InstallPaths instance = []() -> InstallPaths {
    const std::string directory =
        llvm::sys::path::parent_path(llvm::sys::fs::getMainExecutable("waitfuzz", nullptr)).str();
    const std::string root = llvm::sys::path::parent_path(directory).str();
    if (llvm::sys::fs::exists(root + "/libexec/any_libfuzzer"))
      return {root + "/fuzzers", root + "/libexec/any_afl", root + "/corpus/seeds",
              root + "/llvm/bin"};
    return {directory + "/fuzzers", directory + "/fuzzers/any_afl",
            directory + "/corpus/bundled/seeds", WAITFUZZ_LLVM_BIN};
  }();
  return instance;
}

}  // namespace waitfuzz
