// Each directory in corpus/regressions contains inputs, and an expected.json with the commands to
// run on them. In each run, "status" lists the accepted exit statuses. If "lines" is present, at
// least one of those lines must have a finding.
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include "src/support/files.h"
#include "src/support/process.h"
#include "tests/cli/shell.h"

namespace waitfuzz {
namespace {

std::vector<int64_t> getIntegers(const llvm::json::Array& array) {
  std::vector<int64_t> integers;
  for (const llvm::json::Value& value : array)
    integers.push_back(value.getAsInteger().value_or(-1));
  return integers;
}

std::vector<int64_t> getFindingLines(const llvm::json::Object& report) {
  std::vector<int64_t> lines;
  for (const llvm::json::Value& finding : *report.getArray("findings"))
    lines.push_back(finding.getAsObject()->getInteger("line").value_or(-1));
  return lines;
}

class Regression : public ShellTest, public testing::WithParamInterface<std::string> {};

TEST_P(Regression, ProducesExpectedResult) {
  ASSERT_EQ(runScript("cp -rL $ROOT/" + GetParam() + "/* . && chmod -R u+w .").status, 0);
  const llvm::json::Value expected =
      kExitOnError(llvm::json::parse(kExitOnError(readFile(GetParam() + "/expected.json"))));
  const llvm::json::Array& runs = *expected.getAsObject()->getArray("runs");
  ASSERT_FALSE(runs.empty());
  for (const llvm::json::Value& value : runs) {
    const llvm::json::Object& entry = *value.getAsObject();
    Command command = {"waitfuzz"};
    for (const llvm::json::Value& argument : *entry.getArray("arguments"))
      command.push_back(argument.getAsString().value_or("").str());
    command.insert(command.begin() + 2, {"--format", "json"});
    const ShellOutcome outcome = runScript(toShell(command));
    SCOPED_TRACE(toShell(command) + "\n" + outcome.out + outcome.err);
    EXPECT_THAT(outcome.status, testing::AnyOfArray(getIntegers(*entry.getArray("status"))));
    if (const llvm::json::Array* lines = entry.getArray("lines")) {
      EXPECT_THAT(getFindingLines(outcome.parseJson()),
                  testing::Contains(testing::AnyOfArray(getIntegers(*lines))));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, Regression, testing::ValuesIn(listDirectory("corpus/regressions")),
                         [](const testing::TestParamInfo<std::string>& info) {
                           std::string name = llvm::sys::path::filename(info.param).str();
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

}  // namespace
}  // namespace waitfuzz
