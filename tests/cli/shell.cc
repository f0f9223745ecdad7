#include "tests/cli/shell.h"

#include <filesystem>

#include "llvm/Support/Program.h"

#include "src/support/files.h"
#include "src/support/process.h"

namespace waitfuzz {

ShellOutcome ShellTest::runScript(const std::string& script) const {
  const std::string full_script = "ROOT=" + toShell({std::filesystem::current_path()}) +
                                  "; PATH=$ROOT:$PATH; unset BUILD_WORKING_DIRECTORY; cd " +
                                  toShell({directory_}) + "; " + script;
  const std::string log_directory = createTestDirectory();
  const std::string stdout_path = log_directory + "/out";
  const std::string stderr_path = log_directory + "/err";
  const int status = llvm::sys::ExecuteAndWait("/bin/bash", {"bash", "-c", full_script},
                                               std::nullopt, {"", stdout_path, stderr_path});
  return {status, kExitOnError(readFile(stdout_path)), kExitOnError(readFile(stderr_path))};
}

void ShellTest::writeTestFile(const std::string& name, const std::string& contents) const {
  kExitOnError(writeFile(directory_ + "/" + name, contents));
}

void ShellTest::expectError(const std::string& script, const std::string& expected_message) const {
  const ShellOutcome outcome = runScript(script);
  EXPECT_EQ(outcome.status, 2) << script;
  EXPECT_THAT(outcome.err, testing::HasSubstr(expected_message)) << script;
}

}  // namespace waitfuzz
