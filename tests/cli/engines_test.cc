#include "tests/cli/shell.h"

namespace waitfuzz {
namespace {

using testing::HasSubstr;

class Engines : public ShellTest {
 protected:
  // Injects a bug: wraps llc, and replaces each `s_waitcnt vmcnt(0)` with `s_nop 0`.
  void SetUp() override {
    writeTestFile("buggy", "#!/bin/bash\nset -o pipefail\n" WAITFUZZ_LLVM_BIN
                           "/llc \"$@\" | sed 's/s_waitcnt vmcnt.0.$/s_nop 0/'\n");
    runScript(
        "chmod +x buggy; mkdir in; printf 'seed' > in/seed; "
        "ln -s $ROOT/fuzzers/any_afl codegen_fuzzer");
  }

  void expectReplayAndReduction(const std::string& file) const {
    const std::string arguments = " --target codegen --mcpu gfx900 --compiler ./buggy " + file;
    const ShellOutcome replayed = runScript("waitfuzz repro" + arguments);
    EXPECT_EQ(replayed.status, 1) << replayed.err;
    EXPECT_THAT(replayed.out, HasSubstr("needed: s_waitcnt vmcnt(0)"));
    const ShellOutcome reduced = runScript("waitfuzz reduce" + arguments);
    EXPECT_EQ(reduced.status, 1) << reduced.err;
    EXPECT_THAT(reduced.out, HasSubstr("test: waitfuzz-reduced/"));
  }

  static constexpr const char* kExportEnvironment =
      "export WAITFUZZ_COMPILER=$PWD/buggy WAITFUZZ_MCPU=gfx900 AFL_SKIP_CPUFREQ=1 AFL_NO_UI=1 "
      "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1 AFL_NO_AFFINITY=1 AFL_FAST_CAL=1; ";
};

TEST_F(Engines, LibFuzzerFindsInjectedBug) {
  const ShellOutcome outcome =
      runScript(std::string(kExportEnvironment) + "$ROOT/fuzzers/codegen_fuzzer -runs=50 in");
  EXPECT_THAT(outcome.err, HasSubstr("needed: s_waitcnt vmcnt(0)"));
  expectReplayAndReduction("crash-*");
}

// The bug is injected after afl-fuzz has started, because afl-fuzz rejects seeds that crash.
TEST_F(Engines, AflFindsInjectedBug) {
  const ShellOutcome outcome = runScript(std::string(kExportEnvironment) + R"(
      mv buggy buggy.disabled; ln -s )" WAITFUZZ_LLVM_BIN R"(/llc buggy
      afl-fuzz -i in -o afl -t 60000 -V 200 -- ./codegen_fuzzer >log &
      until grep -q 'ready to roll' log || ! kill -0 $!; do sleep 0.1; done
      mv buggy.disabled buggy
      until compgen -G 'afl/default/crashes/id*' || ! kill -0 $!; do sleep 0.1; done
      kill $!; wait; cat log; cp afl/default/crashes/id:000000* crash)");
  ASSERT_EQ(outcome.status, 0) << outcome.out;
  expectReplayAndReduction("crash");
}

TEST_F(Engines, EqualSignaturesProduceTheSameCrashLine) {
  const auto get_crash_line = [&](const std::string& command) {
    return runScript("WAITFUZZ_KNOWN=/dev/null " + command +
                     " 2>&1 | grep '^ASSERTION FAILED: FuzzerHash=[a-z]* '")
        .out;
  };
  const std::string failing_input = "$ROOT/corpus/findings/weak-vscnt+store/input.bin";
  const std::string line = get_crash_line("$ROOT/fuzzers/counters_fuzzer " + failing_input);
  EXPECT_THAT(line, testing::EndsWith(" weak-vscnt+store\n"));
  runScript("cat " + failing_input + " " + failing_input + " > longer");
  EXPECT_EQ(get_crash_line("WAITFUZZ_MCPU=gfx1030 $ROOT/fuzzers/counters_fuzzer longer"), line);
  EXPECT_THAT(
      get_crash_line("$ROOT/fuzzers/wait_ops_fuzzer $ROOT/corpus/findings/crash+*async*/input.bin"),
      HasSubstr(" cannot select G_INTRINSIC_W_SIDE_EFFECTS"));
}

TEST_F(Engines, ShareCampaignDirectoryAndContinueAfterCrash) {
  const ShellOutcome outcome = runScript(R"(
      waitfuzz fuzz wait_ops --engine afl --mcpu gfx1250 --no-seeds --jobs 1 --time 200 >&2 &
      until compgen -G 'waitfuzz-out/findings/crash+*' || ! kill -0 $!; do sleep 0.1; done
      sleep 1; kill $!; wait $!
      (($(ls waitfuzz-out/corpus/wait_ops | wc -l) > 3)) && ! pgrep -f "$PWD/waitfuzz-out" &&
        waitfuzz fuzz wait_ops --mcpu gfx1250 --no-seeds --jobs 1 --time 1 &&
        cat waitfuzz-out/logs/wait_ops/0.log)");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("known crash: crash+"));
  EXPECT_THAT(outcome.out,
              testing::ContainsRegex("[1-9][0-9]* files found in [^\n]*out/corpus/wait_ops"));
}

TEST_F(Engines, RejectsUnknownOrMissingEngine) {
  expectError("waitfuzz fuzz --engine honggfuzz", "libfuzzer or afl");
  expectError("PATH=$ROOT waitfuzz fuzz --engine AFL", "Install AFL++");
}

TEST_F(Engines, InfersTargetFromCrashFileName) {
  const ShellOutcome outcome =
      runScript("printf x > testcase-pass_fuzzer-1; waitfuzz repro testcase-*");
  EXPECT_THAT(outcome.out, testing::MatchesRegex("[^\n]* \\(pass, [^\n]*clean\n"));
}

}  // namespace
}  // namespace waitfuzz
