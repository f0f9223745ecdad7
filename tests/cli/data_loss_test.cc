// No command destroys a user's file or a stored finding.
#include "tests/cli/shell.h"

namespace waitfuzz {
namespace {

using testing::HasSubstr;

class SaveAsm : public ShellTest {
 protected:
  void SetUp() override { writeTestFile("k.ll", kSource); }

  static constexpr const char* kSource = "define amdgpu_kernel void @k() { ret void }\n";
  const std::string command_ = "waitfuzz verify k.ll --mcpu gfx942 --save-asm ";
};

TEST_F(SaveAsm, RejectsAnyAliasOfTheInputFile) {
  runScript("ln -s k.ll symbolic; ln k.ll hard");
  for (const char* name : {"k.ll", "./symbolic", "hard"}) expectError(command_ + name, "input");
  EXPECT_EQ(runScript("cat k.ll").out, kSource);
}

TEST_F(SaveAsm, WritesToSymlinkFifoAndStdout) {
  for (const std::string& script :
       {"touch target; ln -s target link; " + command_ + "link >&2 && test -L link && cat target",
        "mkfifo fifo; cat fifo & " + command_ + "fifo >&2 && wait && test -p fifo",
        command_ + "- && test ! -e -"}) {
    const ShellOutcome outcome = runScript(script);
    EXPECT_EQ(outcome.status, 0) << script << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr("s_endpgm")) << script;
  }
}

TEST_F(SaveAsm, ReportsFileSizeLimitAsError) {
  for (const std::string& command :
       {command_ + "k.s", std::string("waitfuzz fuzz counters --time 1")}) {
    const ShellOutcome outcome =
        runScript("set -o pipefail; (ulimit -f 1; " + command + " 2>&1) | cat");
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_THAT(outcome.out, testing::ContainsRegex("File too large|limit on file size"));
  }
}

class Resume : public ShellTest {
 protected:
  void SetUp() override {
    runScript(
        "mkdir -p out/findings; cp -rL "
        "$ROOT/corpus/findings/{end-scratch+loop,aliasing-order+export}"
        " out/findings; chmod -R u+w out");
  }

  ShellOutcome resumeCampaign(const std::string& flags = "") const {
    return runScript(
        "waitfuzz fuzz counters --mcpu gfx1200 --jobs 1 --time 0.5 --out out "
        "--known /dev/null " +
        flags);
  }
  bool hasPath(const std::string& path) const { return runScript("test -e " + path).status == 0; }
};

TEST_F(Resume, KeepsAFindingThatTheCompilerCannotCheck) {
  const ShellOutcome outcome = resumeCampaign("--compiler clang-22");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("end-scratch+loop cannot be checked"));
  EXPECT_TRUE(hasPath("out/findings/end-scratch+loop"));
}

TEST_F(Resume, MovesFixedFindingAndRestoresItWhenItReproduces) {
  writeTestFile("fixed", "#!/bin/sh\nexec " WAITFUZZ_LLVM_BIN
                         "/llc \"$@\" -enable-misched=false -enable-post-misched=false\n");
  runScript("chmod +x fixed");
  EXPECT_THAT(resumeCampaign("--compiler ./fixed").err,
              HasSubstr("aliasing-order+export no longer reproduces"));
  EXPECT_TRUE(hasPath("out/gone/aliasing-order+export/program.ll"));
  EXPECT_THAT(resumeCampaign().err, HasSubstr("aliasing-order+export reproduces again"));
  EXPECT_TRUE(hasPath("out/findings/aliasing-order+export/program.ll"));
}

TEST_F(Resume, MovesCorruptFilesAndPreservesUserDirectories) {
  runScript(
      "cd out; : > history.json; : > findings/end-scratch+loop/finding.json; "
      "mkdir findings/notes; echo text > findings/notes/todo");
  const ShellOutcome outcome = resumeCampaign();
  EXPECT_EQ(outcome.status, 1) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("aliasing-order+export"));
  EXPECT_THAT(outcome.err, HasSubstr("out/damaged"));
  EXPECT_TRUE(hasPath("out/damaged/end-scratch+loop/program.mir"));
  EXPECT_TRUE(hasPath("out/findings/notes/todo"));
}

TEST_F(Resume, SanitizesEscapeCodesInEditedFinding) {
  runScript(
      R"sh(sed -i -E 's/"(title|message|pass|needed|rule)": "/&\\u001b[2J/' out/findings/*/finding.json)sh");
  for (const ShellOutcome& outcome : {resumeCampaign(), runScript("waitfuzz repro out/findings")}) {
    EXPECT_THAT(outcome.out, HasSubstr("aliasing-order+export"));
    EXPECT_THAT(outcome.out + outcome.err, testing::Not(HasSubstr("\x1b")));
  }
}

}  // namespace
}  // namespace waitfuzz
