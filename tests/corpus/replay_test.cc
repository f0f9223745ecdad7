#include "src/triage/replay.h"

#include <set>

#include <gmock/gmock.h>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include "src/support/files.h"
#include "src/toolchain/tools.h"
#include "src/triage/blame.h"
#include "src/triage/finding_text.h"
#include "src/triage/known_findings.h"
#include "src/triage/lit_test.h"
#include "src/triage/store.h"
#include "tests/helpers.h"

namespace waitfuzz {
namespace {

constexpr const char* kFindingsDirectory = "corpus/findings";
constexpr const char* kFixedBugHint =
    "This LLVM no longer reproduces the finding. If the bug is fixed, remove this release from its "
    "entry in corpus/known.json.";

TEST(Corpus, HasStoredFindingForEachKnownFinding) {
  std::set<std::string> stored_signatures;
  for (const StoredFinding& finding : kExitOnError(loadStoredFindings(kFindingsDirectory)))
    stored_signatures.insert(finding.signature);
  ASSERT_FALSE(getBuiltinKnownSignatures().empty());
  for (const KnownFinding& entry : getAllKnownFindings())
    EXPECT_THAT(stored_signatures, testing::Contains(entry.signatures.front().toString()));
}

TEST(Corpus, SeedsProduceNoNewFindings) {
  for (const FuzzTarget* target : getDefaultTargets()) {
    Harness harness(getLinkedToolchain(), getBuiltinKnownSignatures());
    const std::vector<std::string> seeds =
        listDirectory("corpus/seeds/" + std::string(target->name));
    EXPECT_FALSE(seeds.empty()) << target->name;
    for (const std::string& seed : seeds) {
      const CheckResult result =
          target->checkCase(llvm::arrayRefFromStringRef(kExitOnError(readFile(seed))), harness);
      EXPECT_THAT(getSortedSignatures(result), testing::IsEmpty()) << seed;
      EXPECT_EQ(result.unchecked_reason, "") << seed;
    }
  }
}

class StoredFindingTest : public testing::TestWithParam<std::string> {
 protected:
  StoredFinding stored_finding_ = kExitOnError(loadStoredFinding(GetParam()));
  bool is_known_ =
      hasMatchingSignature(getBuiltinKnownSignatures(), stored_finding_.getParsedSignature());
};

TEST_P(StoredFindingTest, ReproducesInLinkedLlvmWhileKnown) {
  EXPECT_EQ(replayStoredFinding(stored_finding_).outcome == ReplayResult::Outcome::Reproduces,
            is_known_)
      << kFixedBugHint;
}

TEST_P(StoredFindingTest, ReproducesInStockToolsWhileKnown) {
  Harness harness(getStockToolchain());
  const CheckResult result = stored_finding_.target->checkCase(stored_finding_.program, harness);
  const bool reproduces =
      stored_finding_.level == Level::Crash
          ? result.crash.has_value()
          : llvm::any_of(result.findings, [&](const Finding& finding) {
              return stored_finding_.getParsedSignature().matchesSignature(finding.signature) &&
                     finding.level == stored_finding_.level;
            });
  EXPECT_EQ(reproduces, is_known_) << kFixedBugHint;
}

// Executes `run_line` as lit would, with %s replaced by `test_path`. Returns whether it succeeds.
bool executeRunLine(const std::string& run_line, const std::string& test_path) {
  const std::string script = "PATH=" WAITFUZZ_LLVM_BIN "; " +
                             llvm::join(llvm::split(run_line, "%s"), toShell({test_path}));
  return llvm::expectedToOptional(runTool({"/bin/bash", "-o", "pipefail", "-c", script}, ""))
      .has_value();
}

class KnownFindingTest : public StoredFindingTest {
 protected:
  void SetUp() override {
    Harness harness(getStockToolchain());
    const CheckResult result = stored_finding_.target->checkCase(stored_finding_.program, harness);
    finding_ = makeCompilerCrashFinding(stored_finding_.program, result.crash.value_or(""));
    for (const Finding& finding : result.findings) {
      if (stored_finding_.getParsedSignature().matchesSignature(finding.signature))
        finding_ = finding;
    }
    // A verifier error terminates the stock tool, so its result has no finding with the signature.
    if (stored_finding_.level == Level::Crash)
      finding_.signature = stored_finding_.getParsedSignature();
  }

  Finding finding_{};
};

TEST_P(KnownFindingTest, LitTestFailsUntilWaitIsInserted) {
  const std::string text = makeLitTest(finding_, *stored_finding_.target, stored_finding_.program);
  const std::string directory = createTestDirectory();
  const std::string test_path = directory + "/" + getLitTestName(*stored_finding_.target);
  kExitOnError(writeFile(test_path, text));
  EXPECT_FALSE(executeRunLine(llvm::StringRef(text).split("RUN: ").second.split('\n').first.str(),
                              test_path))
      << text;

  if (finding_.output.language != Language::Assembly || !finding_.needed.starts_with("s_wait") ||
      finding_.rule == Rule::EndScratch)
    return;
  auto lines = llvm::to_vector(llvm::split(finding_.output.text, '\n'));
  const std::string suggested_fix = llvm::join(llvm::split(finding_.needed, "; "), "\n");
  lines.insert(lines.begin() + finding_.violation.location.line - 1, suggested_fix);
  kExitOnError(writeFile(directory + "/fixed.s", llvm::join(lines, "\n")));
  EXPECT_TRUE(executeRunLine("FileCheck %s < " + toShell({directory + "/fixed.s"}), test_path))
      << text;
}

TEST_P(KnownFindingTest, IsBlamedOnItsPass) {
  EXPECT_EQ(findBlamedPass(finding_, *stored_finding_.target, stored_finding_.program),
            stored_finding_.blamed_pass);
}

std::vector<std::string> listKnownFindingDirectories() {
  std::vector<std::string> directories;
  for (const KnownFinding& entry : getBuiltinKnownFindings())
    directories.push_back(std::string(kFindingsDirectory) + "/" +
                          entry.signatures.front().toString());
  return directories;
}

std::string getTestName(const testing::TestParamInfo<std::string>& info) {
  std::string name = llvm::sys::path::filename(info.param).str();
  std::ranges::replace_if(name, std::not_fn(llvm::isAlnum), '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(, KnownFindingTest, testing::ValuesIn(listKnownFindingDirectories()),
                         getTestName);
INSTANTIATE_TEST_SUITE_P(, StoredFindingTest,
                         testing::ValuesIn(listFindingDirectories(kFindingsDirectory)),
                         getTestName);

}  // namespace
}  // namespace waitfuzz
