// tests/stored/version1 contains output of the first release. It must not be regenerated.
#include "src/support/files.h"
#include "src/triage/known_findings.h"
#include "src/triage/store.h"
#include "tests/cli/shell.h"

namespace waitfuzz {
namespace {

using testing::HasSubstr;

class StoredVersion1 : public ShellTest {
 protected:
  void SetUp() override {
    ASSERT_EQ(runScript("cp -rL $ROOT/tests/stored/version1/* . && chmod -R u+w .").status, 0);
  }

  ShellOutcome resumeCampaign(const std::string& flags) const {
    return runScript("waitfuzz fuzz counters --mcpu gfx900 --jobs 1 --time 0.5 --out campaign " +
                     flags);
  }
};

TEST_F(StoredVersion1, ResumedCampaignPreservesFilesAndHistory) {
  const std::string hash_command =
      "cd campaign; find findings variants gone corpus/pass -type f -exec md5sum {} + | "
      "sed -E 's, (findings|variants|gone)/, ,' | sort";
  const std::string pass_cases_command = "grep -m1 '\"pass\": ' campaign/history.json";
  writeTestFile("before", runScript(hash_command).out);
  const std::string pass_cases = runScript(pass_cases_command).out;
  ASSERT_THAT(pass_cases, testing::ContainsRegex("[1-9]"));

  const ShellOutcome outcome = resumeCampaign("");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  for (const char* line :
       {"known hazard: weak-vscnt+store", "known hazard: miscounted-kmcnt+message",
        "known hazard: sunk-past-release+export", "known crash: crash+gfx6+global-isel+lds+load",
        ": xcnt-released-by-vmem-overwrite"})
    EXPECT_THAT(outcome.out, HasSubstr(line));
  EXPECT_THAT(outcome.err, HasSubstr("crash+lacks-split-barrier is on a program that is invalid"));
  EXPECT_EQ(runScript("(" + hash_command + ") | comm -13 - before").out, "");
  EXPECT_EQ(runScript(pass_cases_command).out, pass_cases);
  EXPECT_EQ(runScript("test -e campaign/damaged").status, 1);
}

TEST_F(StoredVersion1, FindingLoadsAndReproduces) {
  const std::string path = directory_ + "/campaign/findings/sunk-past-release+export";
  const StoredFinding finding = kExitOnError(loadStoredFinding(path));
  EXPECT_EQ(finding.rule, "MM-9-WG");
  EXPECT_EQ(finding.blamed_pass, "postmisched");
  EXPECT_EQ(finding.bug_name, "export-clustering");
  EXPECT_EQ(finding.program.text, kExitOnError(readFile(path + "/program.ll")));
  ASSERT_EQ(finding.compiler_results.size(), 1);
  EXPECT_EQ(finding.compiler_results[0].result, "shows it");
  for (const char* name : {"weak-vscnt+store", "miscounted-kmcnt+message",
                           "sunk-past-release+export", "crash+gfx6+global-isel+lds+load"})
    EXPECT_EQ(runScript(std::string("waitfuzz repro campaign/findings/") + name).status, 1) << name;
}

TEST_F(StoredVersion1, KnownFindingsAndReportAreRead) {
  EXPECT_EQ(
      std::to_string(kExitOnError(readKnownFindings(directory_ + "/known.json")).size()) + "\n",
      runScript("grep -cE '\"releases\": [[][^]]*22' known.json").out);
  for (const char* file : {"known.json", "report.json"}) {
    const ShellOutcome outcome = resumeCampaign(std::string("--known ") + file);
    EXPECT_EQ(outcome.status, 0) << file << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr("known hazard: miscounted-kmcnt+message"));
  }
  EXPECT_EQ(resumeCampaign("--known /dev/null").status, 1);
}

}  // namespace
}  // namespace waitfuzz
