#include <gmock/gmock.h>

#include "tests/cli/shell.h"

namespace waitfuzz {
namespace {

using testing::HasSubstr;
using testing::Not;

// LLVM omits the wait for the release's cache write-back. The rest of the module is irrelevant.
constexpr const char* kIrKernel = R"(; RUN: false
define amdgpu_kernel void @other(ptr addrspace(1) %p) {
  store i32 1, ptr addrspace(1) %p
  ret void
}
define amdgpu_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %n) "target-cpu"="gfx942" {
entry:
  %c = icmp eq i32 %n, 0
  br i1 %c, label %publish, label %"```<b>"
publish:
  %m = mul i32 %n, 7
  store atomic i32 %m, ptr addrspace(1) %p syncscope("agent") release, align 4
  br label %"```<b>"
"```<b>":
  store i32 %n, ptr addrspace(1) %q
  ret void
}
)";

using Reduce = ShellTest;

TEST_F(Reduce, WritesLitTestAndBugReport) {
  writeTestFile("k.ll", kIrKernel);
  const ShellOutcome outcome = runScript(
      "sed -i 's/$/\\r/' k.ll; waitfuzz reduce k.ll --out 'a b' --mattr +xnack -- -O3 "
      "-amdgpu-s-branch-bits=7");
  EXPECT_EQ(outcome.status, 1) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("reduced: from 9 operations to 2"));
  EXPECT_THAT(outcome.out, HasSubstr("pass: si-insert-waitcnts"));
  const std::string report = runScript("cat 'a b'/*/report.md").out;
  EXPECT_THAT(report, HasSubstr("llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -O2 < program.ll\n"));
  EXPECT_THAT(report, testing::ContainsRegex("global_store_dword[^\n]*<== VIOLATION"));
  EXPECT_THAT(report, HasSubstr("CACHE-WBL2: A release waits"));
  EXPECT_THAT(report, Not(HasSubstr("RUN: false")));
  EXPECT_EQ(runScript("waitfuzz repro 'a b'/*").status, 1);
}

TEST_F(Reduce, ListsCompilersThatReproduceTheFinding) {
  writeTestFile("k.ll", kIrKernel);
  writeTestFile("fixed",
                std::string("#!/bin/bash\nset -o pipefail\n" WAITFUZZ_LLVM_BIN
                            "/llc \"$@\" | sed 's/buffer_wbl2.*/&\\n\\ts_waitcnt vmcnt(0)/'\n"));
  const ShellOutcome outcome = runScript("chmod +x fixed; waitfuzz reduce k.ll --compare ./fixed");
  EXPECT_THAT(outcome.out,
              testing::ContainsRegex(
                  "LLVM 22 at [^\n]*/fixed: does not show it\nLLVM 22\\.[0-9.]*: shows it"));
  const std::string filecheck_suffix =
      " -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 < k.ll | " WAITFUZZ_LLVM_BIN
      "/FileCheck waitfuzz-reduced/*/test.ll";
  EXPECT_EQ(runScript("./fixed" + filecheck_suffix).status, 0);
  EXPECT_EQ(runScript(WAITFUZZ_LLVM_BIN "/llc" + filecheck_suffix).status, 1);
}

TEST_F(Reduce, DistinguishesBuildsOfOneRelease) {
  writeTestFile("k.ll", kIrKernel);
  writeTestFile("older",
                "#!/bin/sh\n[ \"$1\" = --version ] && exec echo LLVM version 18\n"
                "echo \"'gfx942' is not a recognized processor\" >&2; exit 1\n");
  writeTestFile("patched", "#!/bin/sh\nexec " WAITFUZZ_LLVM_BIN "/llc \"$@\"\n");
  const std::string report =
      runScript(
          "chmod +x older patched; cp patched original; waitfuzz reduce k.ll --compare ./older "
          "--compiler ./patched --baseline-compiler ./original >&2; cat "
          "waitfuzz-reduced/*/report.md")
          .out;
  EXPECT_THAT(report, testing::ContainsRegex("22[^\n]*under test[^\n]*shows it"));
  EXPECT_THAT(report, testing::ContainsRegex("22[^\n]*baseline[^\n]*shows it"));
  EXPECT_THAT(report, testing::ContainsRegex("18[^\n]*does not know the GPU"));
}

TEST_F(Reduce, PreservesInputAndEarlierResults) {
  const ShellOutcome outcome = runScript(
      R"(cp -rL $ROOT/corpus/findings/weak-vscnt+store f; chmod -R u+w f; cp f/input.bin raw
      waitfuzz reduce f >&2; waitfuzz reduce --target counters raw >&2
      diff -r f $ROOT/corpus/findings/weak-vscnt+store && ls -A waitfuzz-reduced)");
  EXPECT_EQ(outcome.out, "weak-vscnt+store\nweak-vscnt+store.2\n") << outcome.err;
}

TEST_F(Reduce, ReportsCleanInputAndWritesNoFiles) {
  writeTestFile("k.ll", "define amdgpu_kernel void @k() { ret void }");
  const ShellOutcome outcome = runScript("waitfuzz reduce k.ll --mcpu gfx942 && ls");
  EXPECT_EQ(outcome.out, "k.ll (codegen, gfx942): clean\nk.ll\n");
}

TEST_F(Reduce, RejectsInvalidArguments) {
  writeTestFile("k.ll", kIrKernel);
  expectError("waitfuzz reduce", "name a finding's directory");
  expectError("echo 'define void @k() { ret void }' > bare.ll; waitfuzz reduce bare.ll", "--mcpu");
  expectError("echo junk > junk.ll; waitfuzz reduce junk.ll --mcpu gfx942", "junk.ll");
  expectError("waitfuzz reduce k.ll -- -load=x.so", "-load=x.so");
  expectError("touch file; waitfuzz reduce k.ll --out file", "file");
  expectError("waitfuzz reduce k.ll --compare ./none", "none");
}

}  // namespace
}  // namespace waitfuzz
