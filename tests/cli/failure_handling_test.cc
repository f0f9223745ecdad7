// Disk errors, signals and compiler failures produce a clear message, leave no process running, and
// lose no finding.
#include "tests/cli/shell.h"

namespace waitfuzz {
namespace {

using testing::HasSubstr;

class FailureHandling : public ShellTest {
 protected:
  void SetUp() override {
    writeTestFile("k.ll", "define amdgpu_kernel void @k() { ret void }\n");
    writeTestFile("k.s", "ds_read_b32 v1, v0\nv_mov_b32 v3, v1\n");
    // start_campaign returns once a finding is stored, and leaves the campaign running.
    writeTestFile("helpers.sh", R"(
        start_campaign() {
          waitfuzz fuzz counters --mcpu gfx1100 --jobs 1 --time 200 --out "$PWD/$1" &
          until [[ -e $1/findings/weak-vscnt+store ]] || ! kill -0 $!; do sleep 0.1; done
        }
        replay_finding() { waitfuzz repro "$1"/findings/weak-vscnt+store | tail -n 4; })");
  }

  void TearDown() override {
    EXPECT_EQ(
        runScript(
            "for i in {1..100}; do pgrep -af \"$PWD/[a-z]\" > processes || exit; sleep 0.1; done;"
            "cat processes")
            .out,
        "");
  }

  // Writes ./llc, which prints a version for --version, and otherwise runs `body`.
  void writeCompiler(const std::string& body) const {
    writeTestFile(
        "llc", "#!/bin/bash\n[[ $1 == --version ]] && exec echo LLVM version 22\n" + body + "\n");
    runScript("chmod +x llc; cp /bin/sleep sleeper");
  }

  // Runs `script` as root of a new user namespace, with an 8 MiB tmpfs mounted at ./disk.
  ShellOutcome runWithTmpfs(const std::string& script) const {
    writeTestFile("script.sh", "mount -t tmpfs -o size=8m none disk; . helpers.sh; " + script);
    return runScript("mkdir disk; unshare -rm bash script.sh");
  }
  bool canMount() const { return runScript("unshare -rm mount -t tmpfs none .").status == 0; }

  static constexpr const char* kVerifyCommand =
      "waitfuzz verify k.ll --mcpu gfx942 --compiler ./llc";
  static constexpr const char* kExpectedReplayOutput = "needed: s_waitcnt_vscnt";
};

TEST_F(FailureHandling, FullDiskStopsCampaign) {
  if (!canMount()) GTEST_SKIP() << "no user namespaces";
  const ShellOutcome outcome = runWithTmpfs(R"(
      start_campaign disk/out; cat /dev/zero > disk/filler 2> /dev/null; wait $!; echo status $?
      rm disk/filler; waitfuzz fuzz counters --time 0.1 --out disk/out > /dev/null && replay_finding disk/out)");
  EXPECT_THAT(outcome.err, HasSubstr("No space left on device"));
  EXPECT_THAT(outcome.out, HasSubstr("status 2"));
  EXPECT_THAT(outcome.out, HasSubstr(kExpectedReplayOutput));
}

TEST_F(FailureHandling, RejectsReadOnlyOutputDirectory) {
  if (!canMount()) GTEST_SKIP() << "no user namespaces";
  const ShellOutcome outcome = runWithTmpfs(R"(
      mount -o remount,bind,ro disk || exit
      waitfuzz fuzz --out disk; echo $?
      waitfuzz reduce --out disk "${PATH%%:*}/corpus/findings/weak-vscnt+store"; echo $?
      waitfuzz verify k.ll --mcpu gfx942 --save-asm disk/k.s > /dev/null; echo $?)");
  EXPECT_EQ(outcome.out, "2\n2\n2\n");
  EXPECT_EQ(llvm::StringRef(outcome.err).count("Read-only file system"), 3) << outcome.err;
}

TEST_F(FailureHandling, ReportsOutputWriteError) {
  for (const char* arguments : {"check k.s", "verify k.ll", "fuzz counters --time 0.1"}) {
    expectError(std::string("waitfuzz ") + arguments + " --mcpu gfx942 > /dev/full",
                "cannot write the output: No space left on device");
  }
}

// With job control (`set -m`), a job has its own process group, to which a terminal sends SIGINT.
TEST_F(FailureHandling, SigintStopsCampaignAndPrintsReport) {
  const ShellOutcome outcome = runScript(
      "set -m; . helpers.sh; start_campaign out; kill -INT -$!; wait $! && replay_finding out");
  EXPECT_THAT(outcome.out, HasSubstr("known hazard: weak-vscnt+store"));
  EXPECT_THAT(outcome.out, HasSubstr(kExpectedReplayOutput));
}

TEST_F(FailureHandling, SigintTerminatesCompilerSubprocesses) {
  writeCompiler("touch started; $PWD/sleeper 1000; exit");
  const ShellOutcome outcome = runScript(
      std::string("set -m; ") + kVerifyCommand +
      " & until [[ -e started ]] || ! kill -0 $!; do sleep 0.1; done; kill -INT -$!; wait $!");
  EXPECT_EQ(outcome.status, 128 + 2);
}

TEST_F(FailureHandling, ReportsCompilerTimeoutAsCrash) {
  writeCompiler("$PWD/sleeper 1000; exit");
  const ShellOutcome outcome =
      runScript("waitfuzz repro --compiler ./llc $ROOT/corpus/findings/bar-hang+export");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("still running after 10 s"));
}

TEST_F(FailureHandling, CampaignRejectsCompilerThatFailsSmokeTest) {
  writeCompiler("echo nonsense");
  runScript(". helpers.sh; start_campaign out; kill $!; wait");
  expectError("waitfuzz fuzz --out out --compiler ./llc", "no assembly for an empty kernel");
  EXPECT_THAT(runScript(". helpers.sh; replay_finding out").out, HasSubstr(kExpectedReplayOutput));
}

TEST_F(FailureHandling, ReportsInvalidCompilerOutput) {
  writeCompiler("printf 'nonsense \\x1b[2J\\xff\\n'");
  expectError(kVerifyCommand, "the compiler's output does not assemble");
  EXPECT_THAT(runScript(kVerifyCommand).err, testing::Not(HasSubstr("\x1b")));
  writeCompiler("yes");
  EXPECT_THAT(runScript(kVerifyCommand).out, HasSubstr("it printed more than 64 MiB"));
}

TEST_F(FailureHandling, EscapesNamesInShellCommandsAndHtml) {
  const ShellOutcome outcome = runScript(R"sh(
      directory='<b>a $(touch executed) `touch executed` '\''"&;'; mkdir "$directory"; ln -s )sh" WAITFUZZ_LLVM_BIN
                                         R"sh(/llc "$directory/llc"
      sed 's/@k0/@"<b>$(touch executed)"/' $ROOT/corpus/findings/bar-hang+export/program.ll > "$directory/k.ll"
      mcpu=$(grep -o 'gfx[0-9a-z-]*' $ROOT/corpus/findings/bar-hang+export/command.sh)
      waitfuzz reduce "$directory/k.ll" --mcpu $mcpu --compiler "$directory/llc" --out "$directory/out" >&2
      sh "$directory"/out/bar*+export/command.sh | grep -c s_endpgm
      mkdir "$directory/out/findings"; mv "$directory"/out/bar*+export "$directory/out/findings"
      waitfuzz fuzz counters --time 0.1 --compiler "$directory/llc" --out "$directory/out" >&2
      find . -name executed; grep -c '<b>[a$]' "$directory/out/report.html"; grep -q '&lt;b&gt;a' "$directory/out/report.html")sh");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.out, "1\n0\n") << outcome.err;
}

// Two runs execute different numbers of cases, so the corpus of one is a prefix of the other's.
TEST_F(FailureHandling, EqualSeedsGenerateEqualCases) {
  const ShellOutcome outcome = runScript(R"(
      for run in 1:a 1:b 2:c; do
        log=${run#*:}/logs/counters/0.log
        waitfuzz fuzz counters --mcpu gfx1200 --no-seeds --jobs 1 --time 200 --seed ${run%:*} --out ${run#*:} >&2 &
        until (($(grep -sc NEW $log || true) > 20)) || ! kill -0 $!; do sleep 0.1; done
        kill $!; wait; grep -m 20 NEW $log | sed 's/ exec.s.*Mb//' | md5sum
      done | uniq -c | awk '{print $1}')");
  EXPECT_EQ(outcome.out, "2\n1\n") << outcome.err;
}

}  // namespace
}  // namespace waitfuzz
