// Code that was not checked never gives exit status 0.
#include "tests/cli/shell.h"
#include "tests/readers/readers.h"

namespace waitfuzz {
namespace {

using testing::AnyOf;
using testing::HasSubstr;

class UncheckedCampaign : public ShellTest {
 protected:
  // Writes an llc wrapper that runs `body`, with its input in $input and the stock llc on $PATH.
  void writeCompiler(const std::string& name, const std::string& body) const {
    writeTestFile(name, "#!/bin/bash\nPATH=" WAITFUZZ_LLVM_BIN
                        ":$PATH\n[[ $1 == --version ]] && exec llc --version\ninput=$(cat)\n" +
                            body + "\n");
    runScript("chmod +x " + name);
  }

  static int64_t getCount(const ShellOutcome& outcome, const char* name) {
    return outcome.parseJson().getObject("summary")->getInteger(name).value_or(-1);
  }
};

TEST_F(UncheckedCampaign, ReportsAToolThatAlwaysFails) {
  writeTestFile("mlir-opt", "#!/bin/sh\necho 'error: no license' >&2\nexit 1\n");
  const ShellOutcome outcome = runScript(
      "chmod +x mlir-opt; waitfuzz fuzz wait_ops --jobs 1 --time 1 --mlir-opt ./mlir-opt");
  EXPECT_EQ(outcome.status, 3) << outcome.err;
  EXPECT_THAT(outcome.out,
              testing::ContainsRegex("wait_ops left [0-9]+ of [0-9]+ cases unchecked"));
  EXPECT_THAT(outcome.out, HasSubstr("no license"));
  EXPECT_THAT(runScript("cat waitfuzz-out/report.html").out, HasSubstr("no license"));
}

TEST_F(UncheckedCampaign, RejectsBaselineCompilerThatAlwaysFails) {
  writeCompiler("crashing", "kill -SEGV $$");
  writeCompiler("failing", "echo 'error: no license' >&2; exit 1");
  const std::string command = "waitfuzz fuzz codegen --time 1 --compiler ./crashing ";
  expectError(command + "--baseline-compiler ./crashing", "crashing");
  expectError(command + "--baseline-compiler ./failing", "no license");
}

TEST_F(UncheckedCampaign, CountsEachCaseOfARejectedBatch) {
  writeCompiler("rejecting",
                R"([[ $input == *entry:* ]] && { echo 'error: rejected' >&2; exit 1; }
                   llc "$@" <<<"$input")");
  const ShellOutcome outcome = runScript(
      "waitfuzz fuzz codegen --mcpu gfx900 --jobs 1 --time 3 --compiler ./rejecting --format json");
  EXPECT_EQ(outcome.status, 3) << outcome.err;
  EXPECT_EQ(getCount(outcome, "unchecked"), getCount(outcome, "cases"));
}

TEST_F(UncheckedCampaign, ReportsUnparsableMir) {
  writeCompiler("symbolic", R"(llc "$@" <<<"$input" | sed 's/S_WAITCNT .*/S_WAITCNT .Vmcnt_0/')");
  EXPECT_EQ(
      runScript("waitfuzz fuzz pass --mcpu gfx900 --jobs 1 --time 2 --compiler ./symbolic").status,
      3);
}

// Without its own deadline, the campaign would exceed `timeout 100`.
TEST_F(UncheckedCampaign, TerminatesWhenCompilerHangs) {
  writeCompiler("hanging", R"([[ $input == *entry:* ]] && sleep 1000; llc "$@" <<<"$input")");
  EXPECT_EQ(runScript("timeout 100 waitfuzz fuzz codegen --mcpu gfx900 --jobs 1 --time 1 "
                      "--compiler ./hanging")
                .status,
            3);
}

class CorruptBinary : public ShellTest {
 protected:
  // Both objects are clean, so only the corruption can change the exit status.
  void SetUp() override {
    writeTestFile("k.s", R"(.globl k
        .type k,@function
        k: ds_read_b32 v1, v0
        s_waitcnt lgkmcnt(0)
        v_mov_b32 v3, v1
        s_endpgm
        .size k, .-k)");
    ASSERT_EQ(runWithTools("llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx942 -filetype=obj k.s -o "
                           "good.o && cp good.o bad.o && waitfuzz check good.o")
                  .status,
              0);
  }

  ShellOutcome runWithTools(const std::string& script) const {
    return runScript("PATH=" WAITFUZZ_LLVM_BIN ":$PATH; " + script);
  }

  static constexpr const char* kCorruptionCommands[] = {
      ": > bad.o",
      "head -c $(stat -c %s good.o) /dev/zero > bad.o",
      "echo 'target triple = \"amdgcn-amd-amdhsa\" define void @f() { ret void }' | llvm-as -o "
      "bad.o",
      "llvm-objcopy --strip-sections good.o bad.o",
      "head -c 20 /dev/zero > text; llvm-objcopy --update-section .text=text good.o bad.o",
      "llvm-objcopy --dump-section .text=text good.o; truncate -s 12 text; "
      "llvm-objcopy --update-section .text=text good.o bad.o",
  };
};

TEST_F(CorruptBinary, IsNeverCleanInArchiveBundleOrDirectory) {
  for (const char* corruption_command : kCorruptionCommands) {
    ASSERT_EQ(runWithTools(corruption_command).status, 0) << corruption_command;
    writeTestFile("bundle", makeBundle(runScript("cat bad.o").out));
    for (const char* container_command :
         {"llvm-ar rc all good.o bad.o", "mkdir all; cp good.o bad.o all", "cp bundle all"}) {
      ASSERT_EQ(runWithTools(std::string("rm -rf all; ") + container_command).status, 0)
          << container_command;
      const ShellOutcome outcome = runScript("waitfuzz check all");
      EXPECT_THAT(outcome.status, AnyOf(2, 3)) << corruption_command << "\n" << container_command;
    }
  }
}

TEST_F(CorruptBinary, ReportsDanglingSymlink) {
  expectError("mkdir all; cp good.o all; ln -s missing all/b.hsaco; waitfuzz check all", "b.hsaco");
}

TEST_F(CorruptBinary, OversizedHeaderDoesNotAbortOtherInputs) {
  // A version 3 header: zstd, 52 bytes, 7 GiB unpacked, and a hash.
  const ShellOutcome outcome = runScript(R"(
      { printf 'CCOB\3\0\1\0\64\0\0\0\0\0\0\0\0\0\0\300\1\0\0\0'; head -c 28 /dev/zero; } > huge.hipfb
      ulimit -v 4000000; waitfuzz check huge.hipfb good.o)");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("huge.hipfb"));
  EXPECT_THAT(outcome.out, HasSubstr("1 function"));
  expectError(
      "ulimit -v 1500000; printf 's_nop 0\n.p2align 31\ns_endpgm\n' | "
      "waitfuzz check - --mcpu gfx942",
      "limit of 256 MiB");
}

TEST_F(CorruptBinary, AcceptsThinArchive) {
  EXPECT_THAT(runWithTools("llvm-ar rcT thin.a good.o && waitfuzz check thin.a").out,
              HasSubstr("1 function, 4 instructions: 0 hazards"));
}

TEST_F(CorruptBinary, MarksTruncatedAssemblyUnchecked) {
  EXPECT_EQ(runScript("head -n 5 k.s | waitfuzz check - --mcpu gfx942").status, 3);
}

}  // namespace
}  // namespace waitfuzz
