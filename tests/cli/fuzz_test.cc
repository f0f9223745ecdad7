#include "src/support/files.h"
#include "tests/cli/shell.h"

namespace waitfuzz {
namespace {

using testing::HasSubstr;

class Fuzz : public ShellTest {
 protected:
  // Fuzzes `counters` on gfx1100 until weak-vscnt+store is stored, then sends `signal`.
  ShellOutcome fuzzUntilFound(const std::string& flags, const std::string& signal = "TERM") const {
    return runScript(
        "waitfuzz fuzz counters --mcpu gfx1100 --no-seeds --jobs 1 --time 200 --format json " +
        flags + " & while [[ ! -e $(echo */findings/weak-vscnt+store) ]] && kill -0 $!; " +
        "do sleep 0.1; done; sleep 0.5; kill -" + signal + " $!; wait $!");
  }

  static llvm::json::Object findWeakStoreWaitFinding(const ShellOutcome& outcome) {
    const llvm::json::Object json = outcome.parseJson();
    for (const llvm::json::Value& finding : *json.getArray("findings")) {
      const llvm::json::Object& object = *finding.getAsObject();
      if (object.getString("signature") == "weak-vscnt+store") return object;
    }
    return {};
  }
};

TEST_F(Fuzz, ListsKnownFindingsWithoutFailing) {
  const ShellOutcome outcome = fuzzUntilFound("");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  const llvm::json::Object finding = findWeakStoreWaitFinding(outcome);
  EXPECT_EQ(finding.getBoolean("known"), true);
  EXPECT_EQ(finding.getString("mcpu"), "gfx1100");
  EXPECT_EQ(finding.getString("rule"), "MLIR-MEAN");
  EXPECT_GT(outcome.parseJson().getObject("summary")->getInteger("cases"), 0);
  EXPECT_THAT(runScript("sh waitfuzz-out/findings/weak-vscnt+store/command.sh").out,
              HasSubstr("rocdl.s.waitcnt"));
}

TEST_F(Fuzz, FailsOnNewFindingAndAcceptsReportAsKnownFindings) {
  writeTestFile("none.json", "");
  const ShellOutcome outcome = fuzzUntilFound("--known none.json --out \"-a b'\\$(c)\"");
  EXPECT_EQ(outcome.status, 1) << outcome.err;
  EXPECT_EQ(findWeakStoreWaitFinding(outcome).getBoolean("known"), false);
  writeTestFile("report.json", "\xEF\xBB\xBF" + outcome.out + "\r\n");
  EXPECT_EQ(findWeakStoreWaitFinding(fuzzUntilFound("--known report.json --out \"-a b'\\$(c)\""))
                .getBoolean("known"),
            true);
}

TEST_F(Fuzz, ResumesAfterBeingKilled) {
  EXPECT_EQ(fuzzUntilFound("", "KILL").status, 128 + 9);
  // The lock is released only after every process of the first campaign has exited.
  const ShellOutcome outcome = runScript(
      "flock -w 60 waitfuzz-out/lock true && waitfuzz fuzz pass --time 0.1 --format json");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(findWeakStoreWaitFinding(outcome).getString("target"), "counters");
}

TEST_F(Fuzz, KeepsItsHistoryAndPendingInputsWhenKilled) {
  const ShellOutcome outcome = runScript(R"(
      waitfuzz fuzz pass --jobs 1 --time 200 2>/dev/null &
      until grep -qs '"pass": [1-9]' waitfuzz-out/history.json || ! kill -0 $!; do sleep 0.1; done
      kill -KILL $!; flock -w 60 waitfuzz-out/lock true
      before=$(grep '"pass"' waitfuzz-out/history.json)
      mkdir -p waitfuzz-out/{findings/.draft-1,pending/counters}
      cp $ROOT/corpus/findings/weak-vscnt+store/input.bin waitfuzz-out/pending/counters/1-0-hit-1
      waitfuzz fuzz counters --mcpu gfx1100 --jobs 1 --time 0.1 >&2
      grep -qF "$before" waitfuzz-out/history.json && ls -A waitfuzz-out/findings)");
  EXPECT_THAT(outcome.out, HasSubstr("weak-vscnt+store")) << outcome.err;
  EXPECT_THAT(outcome.out, testing::Not(HasSubstr("draft")));
}

// The finding has only the first release's JSON members and files, and its broader signature.
TEST_F(Fuzz, ResumesFirstReleaseDirectoryAndWritesHtmlReport) {
  writeTestFile(
      "finding.json",
      R"({"version": 1, "signature": "sunk-past-release", "level": "hazard", "rule": "MM-9-WG",
      "message": "<script>", "file": "output.s", "line": 1, "needed": "", "target": "codegen", "seconds": 1, "mcpu": "gfx600",
      "mattr": "", "canonicalize": false, "global_isel": false, "opt_level": 2, "llvm": "22.1.8", "traits": []})");
  const ShellOutcome outcome =
      runScript(R"(f=waitfuzz-out/findings/sunk-past-release; mkdir -p $f; mv finding.json $f
      { cat $ROOT/corpus/findings/sunk-past-release+other-block/program.ll; echo '; </pre><script>'; } > $f/program.ll
      waitfuzz fuzz counters --mcpu gfx900 --jobs 1 --time 1 >&2 && cat waitfuzz-out/report.html)");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("findings/sunk-past-release<"));
  EXPECT_THAT(outcome.out, HasSubstr("&lt;/pre&gt;&lt;script&gt;"));
  EXPECT_THAT(outcome.out, testing::Not(testing::ContainsRegex("<script|src=|href=")));
  EXPECT_THAT(outcome.out, HasSubstr(R"(<td class="never">)"));
}

TEST_F(Fuzz, ContinuesAfterCompilerCrash) {
  const ShellOutcome outcome = runScript(
      "waitfuzz fuzz wait_ops --mcpu gfx1250 --jobs 1 --time 200 & "
      "until compgen -G 'waitfuzz-out/findings/crash+*' || ! kill -0 $!; do sleep 0.1; done;"
      "sleep 1; kill $!; wait $!");
  // The signal may interrupt the triage of another failing case.
  EXPECT_THAT(outcome.status, testing::AnyOf(0, 3)) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("LLVM ERROR: cannot select"));
}

TEST_F(Fuzz, UsesBuildWorkingDirectoryUnderBazelRun) {
  EXPECT_EQ(runScript("mkdir user; BUILD_WORKING_DIRECTORY=user waitfuzz fuzz pass --time 0.1 && "
                      "test -d user/waitfuzz-out")
                .status,
            0);
}

TEST_F(Fuzz, RejectsInvalidArguments) {
  expectError("waitfuzz fuzz nothing", "unknown fuzz target 'nothing'");
  expectError("waitfuzz fuzz --time 0", "--time");
  expectError("waitfuzz fuzz --jobs 0", "--jobs");
  expectError("waitfuzz fuzz --known missing.json", "missing.json");
  expectError("touch file; waitfuzz fuzz --out file", "file");
  expectError("mkdir out; flock out/lock waitfuzz fuzz --out out", "another campaign");
}

using Repro = ShellTest;

TEST_F(Repro, ReplaysFindingDirectoryFromProgramText) {
  const ShellOutcome outcome = runScript(
      "cp -rL $ROOT/corpus/findings/miscounted-lgkmcnt+flat-encoded-dma f; chmod -R u+w f;"
      "rm f/input.bin; sed -i 's/$/\\r/' f/program.* f/finding.json; waitfuzz repro f");
  EXPECT_EQ(outcome.status, 1) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("needed: s_waitcnt lgkmcnt(0)"));
}

TEST_F(Repro, ReplaysARawFileAndACrash) {
  const ShellOutcome outcome = runScript(
      "cp $ROOT/corpus/findings/crash+*async*/input.bin raw; waitfuzz repro --target wait_ops raw");
  EXPECT_EQ(outcome.status, 1) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("the compiler crashes"));
}

TEST_F(Repro, ReplaysTheSpecifiedProgramFile) {
  runScript(
      "cp -rL $ROOT/corpus/findings/aliasing-order+export f; chmod -R u+w f;"
      "grep -v 'call void' f/program.ll > f/edited.ll; cp f/program.ll bad.ll.orig");
  EXPECT_EQ(runScript("waitfuzz repro f/edited.ll").status, 0);
  EXPECT_THAT(runScript("waitfuzz reduce f/edited.ll").out, HasSubstr("clean"));
  for (const char* input : {"bad.ll.orig", "- < bad.ll.orig"}) {
    const ShellOutcome outcome = runScript(
        std::string("waitfuzz repro --format json --mcpu gfx1030 --mtriple amdgcn-amd-amdpal ") +
        input);
    EXPECT_EQ(outcome.parseJson().getArray("findings")->front().getAsObject()->getString("rule"),
              "MM-ALIAS");
  }
}

TEST_F(Repro, InfersTargetOfRawFileFromItsDirectory) {
  runScript(
      "mkdir -p afl/crashes; echo fuzzers/counters_fuzzer > afl/cmdline; touch "
      "afl/crashes/README.txt;"
      "cp $ROOT/corpus/findings/weak-vscnt+store/input.bin raw; cp raw afl/crashes/id:000000");
  expectError("waitfuzz repro raw", "--target");
  EXPECT_THAT(runScript("waitfuzz repro afl/crashes").out, HasSubstr("hazard: weak-vscnt+store"));
}

TEST_F(Repro, AppliesBackendFlagsToMir) {
  const std::string command = "waitfuzz repro $ROOT/corpus/findings/miscounted-expcnt+export -- ";
  EXPECT_EQ(runScript(command + "-run-pass=si-insert-waitcnts").status, 1);
  EXPECT_EQ(runScript(command + "-amdgpu-waitcnt-forcezero").status, 0);
  expectError(command + "-run-pass=machine-sink", "-run-pass=machine-sink");
}

TEST_F(Repro, FailsOnADisputedFindingOnlyWhenStrict) {
  EXPECT_EQ(runScript("waitfuzz repro $ROOT/corpus/findings/summed-request").status, 0);
  EXPECT_EQ(runScript("waitfuzz repro --strict $ROOT/corpus/findings/summed-request").status, 1);
  EXPECT_THAT(runScript("waitfuzz repro --mcpu gfx1200 $ROOT/corpus/findings/summed-request").out,
              HasSubstr("clean"));
}

TEST_F(Repro, RejectsInvalidInputs) {
  expectError("waitfuzz repro missing", "missing");
  expectError("mkdir empty; waitfuzz repro empty", "finding.json");
  expectError("echo s_endpgm > k.S; waitfuzz repro k.S", "neither");
  expectError(
      "cp -rL $ROOT/corpus/findings/summed-request f; chmod -R u+w f;"
      "echo junk > f/program.mlir; waitfuzz repro f",
      "program.mlir");
}

TEST_F(Repro, RejectsWaitOnUnsupportedCounter) {
  runScript(
      "cp -rL $ROOT/corpus/findings/summed-request f; chmod -R u+w f;"
      "sed -i 's/memory_counter_wait.*/memory_counter_wait exp(0)/' f/program.mlir");
  EXPECT_EQ(runScript("waitfuzz repro f --mcpu gfx1200").status, 0);
  expectError("waitfuzz repro f --mcpu gfx1250", "a counter that gfx1250 lacks");
}

TEST_F(Repro, StandaloneFuzzerIgnoresKnownFinding) {
  const ShellOutcome outcome =
      runScript("$ROOT/fuzzers/counters_fuzzer $ROOT/corpus/findings/weak-vscnt+store/input.bin");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("Executed"));
}

}  // namespace
}  // namespace waitfuzz
