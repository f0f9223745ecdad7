#include "src/support/format.h"
#include "tests/cli/shell.h"

namespace waitfuzz {
namespace {

using testing::HasSubstr;

const std::string kLlc = WAITFUZZ_LLVM_BIN "/llc";

std::string makeKernel(const std::string& body, const std::string& attributes = "") {
  return R"(@a = addrspace(3) global [256 x i32] poison
@b = addrspace(3) global [256 x i32] poison
@named = internal addrspace(3) global target("amdgcn.named.barrier", 0) poison
declare i32 @llvm.amdgcn.workitem.id.x()
define amdgpu_kernel void @k(ptr addrspace(1) )" +
         attributes + R"( %p, i32 %n) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %g = getelementptr i32, ptr addrspace(1) %p, i32 %lane
  %la = getelementptr i32, ptr addrspace(3) @a, i32 %lane
  %lb = getelementptr i32, ptr addrspace(3) @b, i32 %lane
)" + body +
         "\n  ret void\n}\n";
}

const std::string kProducerConsumer = R"(
  store i32 %n, ptr addrspace(3) %la
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %v = load i32, ptr addrspace(3) @a
  store i32 %v, ptr addrspace(1) %g)";

const std::string kDma = R"(
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %g, ptr addrspace(3) @a, i32 4, i32 0, i32 0)
  %v = load i32, ptr addrspace(3) %la
  store i32 %v, ptr addrspace(1) %g)";

class Verify : public ShellTest {
 protected:
  // Returns the rule id of each finding, followed by the exit status.
  std::string getReportedRules(const std::string& arguments) const {
    const ShellOutcome outcome = runScript("waitfuzz verify --format json " + arguments);
    if (outcome.out.empty()) return outcome.err;
    const llvm::json::Object json = outcome.parseJson();
    std::string text;
    for (const llvm::json::Value& finding : *json.getArray("findings"))
      text += finding.getAsObject()->getString("rule")->str() + " ";
    return text + std::to_string(outcome.status);
  }

  // Writes ./buggy, an llc wrapper that filters the assembly through `sed_script`.
  void writeCompiler(const std::string& sed_script) const {
    writeTestFile("buggy", "#!/bin/bash\nset -o pipefail\n" + kLlc + " \"$@\" | sed -E '" +
                               sed_script + "'\n");
    runScript("chmod +x buggy");
  }
};

TEST_F(Verify, DistinguishesFenceOnlyBlockFromTrampoline) {
  writeTestFile("k.ll", R"(declare i32 @llvm.amdgcn.workitem.id.x()
define amdgpu_kernel void @k0(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %v2 = icmp eq i32 %id, 0
  br i1 %v2, label %if0.then, label %if0.join, !prof !0
if0.then:
  fence syncscope("workgroup") release
  br label %if0.join
if0.join:
  %v5 = icmp eq i32 %n, 0
  br i1 %v5, label %if3.then, label %if3.join, !prof !0
if3.then:
  %v8 = icmp eq i32 %id, 0
  br i1 %v8, label %if6.then, label %if6.join
if6.then:
  fence acquire
  br label %if6.join
if6.join:
  br label %if3.join
if3.join:
  %v10 = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 0, ptr addrspace(1) %v10, align 4
  ret void
}
!0 = !{!"branch_weights", i32 1, i32 1000}
)");
  EXPECT_EQ(getReportedRules("k.ll --mcpu gfx700 -- -amdgpu-s-branch-bits=5"), "0");
}

// The backend removes %v22, and then gives its name to a copy of %v2.
TEST_F(Verify, DistinguishesBranchOnlyBlockFromTrampoline) {
  writeTestFile("k.ll", R"(
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %none = icmp eq i32 %n, 0
  br i1 %none, label %scale, label %test
scale:
  %once = mul i32 %id, 13
  %twice = mul i32 %once, 13
  br label %end
test:
  %bit = and i32 %n, 64
  %clear = icmp eq i32 %bit, 0
  br i1 %clear, label %rare, label %join, !prof !{!"branch_weights", i32 1, i32 1000}
rare:
  fence syncscope("agent") acq_rel
  br label %join
join:
  %either = phi i32 [ 0, %rare ], [ %id, %test ]
  br label %end
end:
  %value = phi i32 [ %either, %join ], [ %twice, %scale ]
  store i32 %value, ptr addrspace(1) %out
  ret void
})");
  EXPECT_THAT(runScript("waitfuzz verify k.ll --mcpu gfx942 -- -amdgpu-s-branch-bits=5").out,
              testing::AllOf(testing::Not(HasSubstr("is missing")), HasSubstr(" 0 unchecked")));
}

TEST_F(Verify, HandlesReusedValueName) {
  writeTestFile("k.ll", R"(@k0.lds0. = internal addrspace(3) global [1024 x i32] undef, align 16
define amdgpu_kernel void @k0(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %v2 = getelementptr inbounds i32, ptr addrspace(1) %in, i32 0
  %v3 = load i32, ptr addrspace(1) %v2, align 4
  fence syncscope("workgroup") acquire
  %v22 = addrspacecast ptr addrspace(3) @k0.lds0. to ptr
  %v23 = atomicrmw add ptr %v22, i32 0 syncscope("workgroup") release, align 4
  store i32 %v3, ptr addrspace(1) %out, align 4
  ret void
}
)");
  EXPECT_EQ(getReportedRules("k.ll --mcpu gfx90a -- -O1"), "0");
  EXPECT_EQ(getReportedRules("k.ll --mcpu gfx90a --compiler " + kLlc + " -- -O1"), "0");
}

// The two loads become one instruction, with a memory operand for each.
TEST_F(Verify, InfersAddressSpaceOfMergedAccess) {
  writeTestFile(
      "k.ll",
      R"(define amdgpu_kernel void @k0(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %v1 = getelementptr inbounds <4 x i32>, ptr addrspace(1) %in, i32 %id
  %v2 = load i32, ptr addrspace(1) %v1, align 4
  %v5 = icmp eq i32 %n, 0
  br i1 %v5, label %if3.then, label %if3.join
if3.then:
  %v7 = load volatile i32, ptr addrspace(1) %in, align 4
  br label %if3.join
if3.join:
  %v8 = phi i32 [ %v7, %if3.then ], [ %v2, %entry ]
  %v9 = add i32 %id, %v8
  store i32 %v9, ptr addrspace(1) %out, align 4
  ret void
}
declare i32 @llvm.amdgcn.workitem.id.x()
)");
  EXPECT_EQ(getReportedRules("k.ll --mcpu gfx700"), "0");
}

// The waterfall loop for the divergent sampler splits the block, so the two fences are ambiguous.
TEST_F(Verify, ReportsNoHoistingAcrossFenceWithAmbiguousTag) {
  writeTestFile("k.ll",
                R"(define void @k(ptr addrspace(1) %out, <8 x i32> %image, <4 x i32> %sampler) {
entry:
  fence syncscope("workgroup") acquire, !mmra !0
  %v = call float @llvm.amdgcn.image.sample.lz.1d.f32.f32(i32 1, float 0.0, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  fence syncscope("workgroup") acquire, !mmra !1
  store float %v, ptr addrspace(1) %out
  ret void
}
!0 = !{!"amdgpu-synchronize-as", !"local"}
!1 = !{!"amdgpu-synchronize-as", !"global"})");
  EXPECT_EQ(getReportedRules("k.ll --mcpu gfx900"), "0");
}

TEST_F(Verify, AllowsOnlyNoaliasAccessToSinkPastRelease) {
  writeTestFile(
      "k.ll",
      R"(define amdgpu_kernel void @k(ptr addrspace(3) noalias %lds, ptr addrspace(1) %out, i1 %c) {
entry:
  %v = load i32, ptr addrspace(3) %lds
  fence syncscope("workgroup") release
  br i1 %c, label %use, label %end
use:
  store i32 %v, ptr addrspace(1) %out
  br label %end
end:
  ret void
})");
  EXPECT_EQ(getReportedRules("k.ll --mcpu gfx900"), "0");
  runScript("sed -i 's/ noalias//' k.ll");
  EXPECT_EQ(getReportedRules("k.ll --mcpu gfx900"), "MM-ORDER 1");
}

TEST_F(Verify, AcceptsCorrectKernelOnEachGeneration) {
  writeTestFile("k.ll", makeKernel(kProducerConsumer));
  for (const std::string gpu : {"gfx803", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1250"})
    EXPECT_EQ(getReportedRules("k.ll --mcpu " + gpu), "0") << gpu;
}

TEST_F(Verify, MapsKernelWithPreloadedArguments) {
  writeTestFile("k.ll", makeKernel(kProducerConsumer, "inreg"));
  EXPECT_EQ(getReportedRules("k.ll --mcpu gfx942"), "0");
  writeCompiler("/ds_write/,/s_barrier/s/s_waitcnt.*/s_nop 0/");
  EXPECT_THAT(getReportedRules("k.ll --mcpu gfx942 --compiler ./buggy"), HasSubstr("MM-"));
}

TEST_F(Verify, AcceptsBomCrlfBitcodeAndStdin) {
  writeTestFile("k.ll", makeKernel(kProducerConsumer));
  runScript("printf '\\357\\273\\277' > K.LL; sed 's/$/\\r/' k.ll >> K.LL; " WAITFUZZ_LLVM_BIN
            "/llvm-as k.ll");
  for (const std::string file : {"K.LL", "k.bc", "- < k.ll"})
    EXPECT_EQ(getReportedRules("--mcpu gfx942 " + file), "0") << file;
}

TEST_F(Verify, AcceptsMirWithNoBreakSpaces) {
  runScript(
      "printf %s \"$(sed 's/ /\\xc2\\xa0/g' $ROOT/corpus/findings/code-after-exit+tail-call/"
      "program.mir)\" > k.mir");
  const ShellOutcome outcome = runScript("waitfuzz verify k.mir --mcpu gfx1200");
  EXPECT_EQ(outcome.err, "");
  EXPECT_THAT(outcome.out, testing::HasSubstr("1 function, 8 instructions"));
}

TEST_F(Verify, ReportsMissingDmaWaitOnlyForAliasingAccess) {
  writeCompiler("s/s_waitcnt vmcnt.0.$/s_nop 0/");
  writeTestFile("k.ll", makeKernel(kDma));
  EXPECT_THAT(getReportedRules("k.ll --mcpu gfx942 --compiler ./buggy"),
              testing::MatchesRegex("DMA-.* 1"));
  runScript("sed -i 's/load i32, ptr addrspace(3) %la/load i32, ptr addrspace(3) %lb/' k.ll");
  EXPECT_EQ(getReportedRules("k.ll --mcpu gfx942 --compiler ./buggy"), "0");
}

TEST_F(Verify, AgreesWithCheckOnInlineAssembly) {
  const auto verify_assembly = [&](const std::string& assembly) {
    writeTestFile("asm.ll", "define amdgpu_kernel void @k() {\ncall void asm sideeffect \"" +
                                assembly + "\", \"~{v2},~{v3}\"()\nret void\n}\n");
    return runScript("waitfuzz verify asm.ll --mcpu gfx1030").status;
  };
  EXPECT_EQ(verify_assembly(R"(ds_read_b32 v2, v0\0Av_movrels_b32 v3, v1)"), 3);
  const std::string load = R"(s_cmp_lg_u32 s2, 0\0As_cbranch_scc0 1f\0Ads_read_b32 v2, v0\0A1:\0A)";
  const std::string use = R"( 2f\0Av_mov_b32 v3, v2\0A2:)";
  EXPECT_EQ(verify_assembly(load + R"(s_cmp_lg_u32 s2, 0\0As_cbranch_scc1)" + use), 0);
  EXPECT_EQ(verify_assembly(load + R"(s_cmp_lg_u32 s2, 0\0As_cbranch_scc0)" + use), 1);
}

TEST_F(Verify, CountsAnMlirFunctionOnce) {
  EXPECT_THAT(
      runScript(
          "waitfuzz verify $ROOT/corpus/findings/weak-vscnt+store/program.mlir --mcpu gfx1200")
          .out,
      HasSubstr("1 function,"));
}

TEST_F(Verify, FailsOnlyOnRegressionsWithABaseline) {
  writeCompiler("s/s_waitcnt vmcnt.0.$/s_nop 0/");
  writeTestFile("k.ll", makeKernel(kDma));
  const std::string command = "k.ll --mcpu gfx942 --compiler ./buggy --baseline-compiler ";
  EXPECT_THAT(getReportedRules(command + kLlc), testing::EndsWith(" 1"));
  EXPECT_THAT(getReportedRules(command + "./buggy"), testing::EndsWith(" 0"));
}

TEST_F(Verify, FuzzingBuggyCompilerProducesReproducibleFinding) {
  writeCompiler("s/s_waitcnt vmcnt.0.$/s_nop 0/");
  const ShellOutcome outcome = runScript(R"(
      waitfuzz fuzz codegen --compiler ./buggy --mcpu gfx900 --jobs 1 --time 300 & job=$!
      while kill -0 $job && ! ls -d waitfuzz-out/findings/*vmcnt*; do sleep 0.2; done
      kill $job; wait $job
      waitfuzz repro --compiler ./buggy waitfuzz-out/findings/*vmcnt*)");
  EXPECT_EQ(outcome.status, 1) << outcome.err;
}

TEST_F(Verify, RequiresCacheInvalidationUnlessDisabledByFlag) {
  writeTestFile("k.ll",
                makeKernel("fence syncscope(\"agent\") acquire\nstore i32 1, ptr addrspace(1) %g"));
  writeCompiler("s/buffer_inv.*/s_nop 0/");
  EXPECT_THAT(getReportedRules("k.ll --mcpu gfx942 --compiler ./buggy"),
              testing::MatchesRegex("MM-.* 1"));
  EXPECT_EQ(getReportedRules("k.ll --mcpu gfx942 -- -amdgcn-skip-cache-invalidations"), "0");
}

TEST_F(Verify, ListsAWaitThatIsStrongerThanNeeded) {
  writeTestFile("k.ll", makeKernel(R"(
  %x = load i32, ptr addrspace(3) %la
  %y = load i32, ptr addrspace(3) @b
  call void @llvm.amdgcn.sched.barrier(i32 0)
  store i32 %x, ptr addrspace(1) %g
  call void @llvm.amdgcn.sched.barrier(i32 0)
  store i32 %y, ptr addrspace(1) %p)"));
  EXPECT_EQ(getReportedRules("k.ll --mcpu gfx942 --slack"), "0");
  writeCompiler("s/lgkmcnt.1./lgkmcnt(0)/; s/global_store/s_waitcnt vmcnt(0)\\n\\t&/");
  const ShellOutcome outcome =
      runScript("waitfuzz verify k.ll --mcpu gfx942 --slack --compiler ./buggy");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("vmcnt(0) is stronger than needed"));
}

TEST_F(Verify, ReportsDefiniteBarrierProtocolViolation) {
  const std::string join = "call void @llvm.amdgcn.s.barrier.join(ptr addrspace(3) @named)\n";
  const std::pair<std::string, std::string> cases[] = {
      {"call void @llvm.amdgcn.s.barrier.wait(i16 -1)", "BAR-HANG 1"},
      {join + "call void @llvm.amdgcn.s.barrier.signal.var(ptr addrspace(3) @named, i32 0)",
       "BAR-UB 1"},
      {"call void @llvm.amdgcn.s.barrier.signal(i32 -1)\n"
       "call void @llvm.amdgcn.s.barrier.wait(i16 -1)",
       "0"}};
  for (const auto& [body, expected] : cases) {
    writeTestFile("k.ll", makeKernel(body));
    EXPECT_EQ(getReportedRules("k.ll --mcpu gfx1250"), expected) << body;
  }
}

TEST_F(Verify, MarksProtocolUncheckedAboveStateLimit) {
  const auto verify_barrier_loop = [&](int barrier_id) {
    writeTestFile(
        "k.ll",
        std::format(
            "define amdgpu_kernel void @k() \"amdgpu-flat-work-group-size\"=\"1024,1024\" {{\n"
            "entry:\n"
            "  br label %loop\n"
            "loop:\n"
            "  %i = phi i32 [0, %entry], [%next, %loop]\n"
            "  call void @llvm.amdgcn.s.barrier.signal(i32 {})\n"
            "  call void @llvm.amdgcn.s.barrier.wait(i16 {})\n"
            "  %next = add i32 %i, 1\n"
            "  %more = icmp ult i32 %next, 2000\n"
            "  br i1 %more, label %loop, label %end\n"
            "end:\n"
            "  ret void\n"
            "}}",
            barrier_id, barrier_id));
    return runScript("waitfuzz verify k.ll --mcpu gfx1250");
  };
  EXPECT_EQ(verify_barrier_loop(-1).status, 0);
  const ShellOutcome cluster_outcome = verify_barrier_loop(-3);
  EXPECT_EQ(cluster_outcome.status, 3);
  EXPECT_THAT(cluster_outcome.out, HasSubstr("more states than the limit of 200,000"));
}

TEST_F(Verify, CheckReportsBarrierWaitWithoutSignalInAssembly) {
  writeTestFile("k.ll", makeKernel("call void @llvm.amdgcn.s.barrier.wait(i16 -1)"));
  const ShellOutcome outcome = runScript(
      "waitfuzz verify k.ll --mcpu gfx1250 --save-asm k.s >/dev/null; waitfuzz check k.s");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("BAR-HANG"));
}

TEST_F(Verify, ReadsAKernelWhoseNameNeedsQuotes) {
  writeTestFile("k.ll", "define amdgpu_kernel void @\"<a> $(b)\"() { ret void }\n");
  EXPECT_EQ(getReportedRules("k.ll --mcpu gfx942"), "0");
}

TEST_F(Verify, ReportsCompilerCrashAsFinding) {
  EXPECT_EQ(getReportedRules(
                "$ROOT/corpus/findings/crash+gfx6+global-isel+lds+load/program.ll --mcpu gfx600 "
                "-- -global-isel"),
            "GEN-CRASH 1");
}

TEST_F(Verify, RejectsInvalidInputs) {
  writeTestFile("k.ll", makeKernel(kProducerConsumer));
  writeTestFile("bad.ll", "define oops");
  writeTestFile("k.s", "s_endpgm\n");
  expectError("waitfuzz verify k.ll", "--mcpu");
  expectError("waitfuzz verify bad.ll --mcpu gfx942", "line 1");
  expectError("waitfuzz verify k.s", "waitfuzz check");
  expectError("waitfuzz verify k.ll --mcpu gfx942 --compiler ./none", "none");
}

}  // namespace
}  // namespace waitfuzz
