// Runs the built program as a user would.
#pragma once

#include <string>

#include <gmock/gmock.h>

#include "llvm/Support/JSON.h"

#include "tests/helpers.h"

namespace waitfuzz {

struct ShellOutcome {
  int status;
  std::string out;
  std::string err;

  llvm::json::Object parseJson() const {
    return *kExitOnError(llvm::json::parse(out)).getAsObject();
  }
};

class ShellTest : public testing::Test {
 protected:
  // Runs `script` with bash in `directory_`, with waitfuzz on $PATH and $ROOT set to the checkout.
  ShellOutcome runScript(const std::string& script) const;
  void writeTestFile(const std::string& name, const std::string& contents) const;
  // Expects exit status 2, and `expected_message` in standard error.
  void expectError(const std::string& script, const std::string& expected_message) const;

  std::string directory_ = createTestDirectory();
};

}  // namespace waitfuzz
