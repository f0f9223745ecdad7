#include "src/support/files.h"
#include "src/support/format.h"
#include "tests/cli/shell.h"
#include "tests/readers/readers.h"

namespace waitfuzz {
namespace {

using testing::HasSubstr;

const std::string kKernelPrologue =
    ".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"\n.globl k\n.type k,@function\nk:\n";
const std::string kRawHazard = "ds_read_b32 v1, v0\nds_read_b32 v2, v0\nv_mov_b32 v3, v1\n";
const std::string kKernel = kKernelPrologue + kRawHazard + "s_endpgm\n";  // Line 7 has a hazard.
const std::string kSetToolPath = "PATH=" WAITFUZZ_LLVM_BIN ":$PATH; ";
const std::string kAssembleCommand =
    kSetToolPath + "llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx942 -filetype=obj k.s -o k.o && ";

class Check : public ShellTest {
 protected:
  void SetUp() override { writeTestFile("k.s", kKernel); }

  // Returns "LINE_OR_ADDRESS: NEEDED_WAIT" for each finding, followed by the exit status.
  std::string summarizeFindings(const std::string& script) const {
    const ShellOutcome outcome = runScript(script + " --format json");
    if (outcome.out.empty()) return outcome.err;
    const llvm::json::Object json = outcome.parseJson();
    std::string text;
    for (const llvm::json::Value& value : *json.getArray("findings")) {
      const llvm::json::Object& finding = *value.getAsObject();
      text += std::to_string(
                  finding.getInteger("line").value_or(finding.getInteger("address").value_or(-1))) +
              ": " + finding.getString("needed")->str() + ", ";
    }
    return text + "status " + std::to_string(outcome.status) + outcome.err;
  }
  static std::string formatExpectedHazard(int line_or_address) {
    return std::to_string(line_or_address) + ": s_waitcnt lgkmcnt(1), status 1";
  }
};

TEST_F(Check, PrintsCompilerStyleDiagnostics) {
  EXPECT_EQ(runScript("waitfuzz check k.s").out,
            "k.s:7:1: error: v1 is read before the operation that writes it has retired [HAZ-RAW]\n"
            "v_mov_b32 v3, v1\n^\n"
            "k.s:5:1: note: still pending on lgkmcnt\n"
            "ds_read_b32 v1, v0\n^\n"
            "in: k (gfx942)\npath: lines 5-7\nneeded: s_waitcnt lgkmcnt(1)\n\n"
            "1 function, 4 instructions: 1 hazard, 0 disputed, 0 unchecked (gfx942)\n");
}

TEST_F(Check, WarnsWhenMcpuDiffersFromFileTarget) {
  const ShellOutcome outcome = runScript("waitfuzz check k.s --mcpu gfx1030");
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("gfx942"), HasSubstr("gfx1030")));
  EXPECT_THAT(outcome.out, testing::EndsWith("(gfx942)\n"));
}

TEST_F(Check, DisputesAScalarLoadOverItsAddressOnlyInCompiledCode) {
  writeTestFile("load.s", "s_load_dwordx2 s[0:1], s[0:1], 0\ns_endpgm\n");
  EXPECT_EQ(runScript("waitfuzz check load.s --mcpu gfx90a:xnack+").status, 1);
  for (const char* type : {"asm", "obj"}) {
    const ShellOutcome outcome =
        runScript(kSetToolPath +
                  "llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -mattr=+xnack -filetype=" + type +
                  " < $ROOT/corpus/findings/aligned-scalar-load/program.ll | waitfuzz check -");
    EXPECT_EQ(outcome.status, 0) << type;
    EXPECT_THAT(outcome.out, HasSubstr("aligned-scalar-load"));
  }
}

TEST_F(Check, TracksOneReturnAddressThroughTwoSubroutines) {
  // The load is pending only on the return path of the second call site.
  const std::string call = "s_getpc_b64 s[34:35]\ns_branch first\ns_branch second\n";
  const auto make_return = [](int offset) {
    return std::format("s_add_u32 s48, s34, {}\ns_addc_u32 s49, s35, 0\ns_setpc_b64 s[48:49]\n",
                       offset);
  };
  const auto check_with_wait = [&](const char* wait) {
    writeTestFile("link.s", kKernelPrologue + call + "v_mov_b32 v3, v1\nds_read_b32 v1, v0\n" +
                                call + wait + "v_mov_b32 v3, v1\ns_endpgm\nfirst:\n" +
                                make_return(4) + "second:\n" + make_return(8));
    return runScript("waitfuzz check link.s").status;
  };
  EXPECT_EQ(check_with_wait("s_waitcnt lgkmcnt(0)\n"), 0);
  EXPECT_EQ(check_with_wait(""), 1);
}

TEST_F(Check, LocatesManyFindingsInsideMacros) {
  const ShellOutcome outcome = runScript(
      "{ printf '.macro race\\nds_read_b32 v1, v0\\nv_mov_b32 v3, v1\\ns_waitcnt 0\\n.endm\\n'; "
      "yes race | head -n 20000; } | waitfuzz check - --mcpu gfx942 --format json");
  const llvm::json::Object report = outcome.parseJson();
  const llvm::json::Array& findings = *report.getArray("findings");
  ASSERT_EQ(findings.size(), 20000);
  EXPECT_EQ(findings.back().getAsObject()->getInteger("line"), 20005);
}

TEST_F(Check, AcceptsCrlfBomUtf16AndFragments) {
  EXPECT_EQ(summarizeFindings("sed 's/$/\\r/' k.s | waitfuzz check -"), formatExpectedHazard(7));
  EXPECT_EQ(summarizeFindings("(printf '\\xef\\xbb\\xbf'; cat k.s) | waitfuzz check"),
            formatExpectedHazard(7));
  EXPECT_EQ(summarizeFindings("iconv -t UTF-16 k.s | waitfuzz check -"), formatExpectedHazard(7));
  EXPECT_EQ(summarizeFindings("tail -n 4 k.s | head -n 3 | waitfuzz check - --mcpu GFX942"),
            formatExpectedHazard(3));
  EXPECT_EQ(summarizeFindings("tail -n 4 k.s | waitfuzz check - --mcpu gfx600"),
            formatExpectedHazard(3));
}

TEST_F(Check, SupportsIncludesMacrosAndDataDirectives) {
  runScript("mkdir inc");
  writeTestFile("inc/m.inc", ".macro use r\nv_mov_b32 v9, v[\\r]\n.endm\n");
  writeTestFile(
      "m.s",
      ".include \"m.inc\"\n.rept 2\nds_read_b32 v[R], v0\n.endr\nds_read_b32 v2, v0\nuse R\n");
  EXPECT_EQ(summarizeFindings("waitfuzz check m.s --mcpu gfx942 -I inc --defsym R=1"),
            formatExpectedHazard(6));
  EXPECT_THAT(runScript("waitfuzz check m.s --mcpu gfx942 -Iinc --defsym R=1").out,
              HasSubstr("m.s:3:1: note"));
  expectError("waitfuzz check m.s --mcpu gfx942", "m.inc");
  writeTestFile("raw.s", ".long 0xD86C0000, 0x01000000\nds_read_b32 v2, v0\nv_mov_b32 v3, v1\n");
  EXPECT_EQ(summarizeFindings("waitfuzz check raw.s --mcpu gfx942"), formatExpectedHazard(3));
  writeTestFile("load.bin",
                std::string("\x0d\x00\x6c\xd8\x00\x00\x00\x01", 8));  // Starts with a CR.
  writeTestFile("bin.s", ".incbin \"load.bin\"\nds_read_b32 v2, v0\nv_mov_b32 v3, v1\n");
  EXPECT_EQ(summarizeFindings("waitfuzz check bin.s --mcpu gfx942"), formatExpectedHazard(3));
  writeTestFile("wave64.s",
                "v_cmp_eq_u32 vcc, 0, v0\nv_cndmask_b32 v0, 0, 1, s[4:5]\n" + kRawHazard);
  EXPECT_EQ(summarizeFindings("waitfuzz check wave64.s --mcpu gfx1030"), formatExpectedHazard(5));
}

TEST_F(Check, IgnoresDirectivesOfOtherLlvmReleases) {
  writeTestFile("old.s",
                ".hsa_code_object_isa 9,0,6,\"AMD\",\"AMDGPU\"\n.amdgpu_hsa_kernel "
                "k\nk:\n.amd_kernel_code_t\nis_ptr64 = 1\n.end_amd_kernel_code_t\n" +
                    kRawHazard);
  EXPECT_EQ(summarizeFindings("waitfuzz check old.s"), formatExpectedHazard(9));
  writeTestFile(
      "new.s",
      kKernel + ".amdhsa_kernel k\n.amdhsa_inst_pref_size instprefsize(k)\n.end_amdhsa_kernel\n");
  EXPECT_EQ(summarizeFindings("waitfuzz check new.s"), formatExpectedHazard(7));
}

TEST_F(Check, ReadsEachContainerFormat) {
  ASSERT_EQ(summarizeFindings(kAssembleCommand + "waitfuzz check k.o"), formatExpectedHazard(16));
  const std::string object = kExitOnError(readFile(directory_ + "/k.o"));
  writeTestFile("plain.hsaco", makeBundle(object));
  writeTestFile("packed.hsaco", makeCompressedBundle(makeBundle(object)));
  writeTestFile("host.s",
                ".section .hip_fatbin,\"a\"\n.incbin \"packed.hsaco\"\n.p2align 12\n.incbin "
                "\"plain.hsaco\"\n");
  EXPECT_EQ(summarizeFindings("waitfuzz check plain.hsaco"), formatExpectedHazard(16));
  EXPECT_EQ(summarizeFindings("waitfuzz check packed.hsaco"), formatExpectedHazard(16));
  EXPECT_THAT(runScript(kSetToolPath +
                        "llvm-mc -triple=x86_64 -filetype=obj host.s -o host.o && llvm-ar rc "
                        "lib.a host.o && waitfuzz check lib.a")
                  .out,
              HasSubstr("2 functions, 8 instructions: 2 hazards"));
  expectError("waitfuzz check plain.hsaco --mcpu gfx90a",
              "has no code for gfx90a, only for gfx942");
  expectError("head -c 300 plain.hsaco | waitfuzz check -", "truncated");
  expectError("head -c 60 packed.hsaco | waitfuzz check -", "truncated");
}

TEST_F(Check, ReportIsIndependentOfJobCount) {
  for (int i = 1; i <= 9; ++i) {
    writeTestFile("k.s", std::format("{}.rept {}\ns_nop 0\n.endr\n{}s_endpgm\n", kKernelPrologue, i,
                                     kRawHazard));
    writeTestFile(std::format("{}.hsaco", i),
                  makeCompressedBundle(makeBundle(runScript(kAssembleCommand + "cat k.o").out)));
  }
  runScript(kSetToolPath + "llvm-ar rc lib.a ?.hsaco");
  const ShellOutcome outcome = runScript("waitfuzz check lib.a --jobs 1");
  EXPECT_THAT(outcome.out, HasSubstr("9 functions, 81 instructions: 9 hazards"));
  EXPECT_LT(outcome.out.find("1.hsaco"), outcome.out.find("9.hsaco"));
  EXPECT_EQ(runScript("waitfuzz check lib.a --jobs 3").out, outcome.out);
}

TEST_F(Check, ReadsEditedDisassemblyListings) {
  writeTestFile("k.s",
                kKernelPrologue +
                    "a: v_mov_b32 v3, v1\nds_read_b32 v1, v0\nds_read_b32 v2, v0\ns_cbranch_scc0 "
                    "a\ns_endpgm\n");
  runScript(kAssembleCommand + "llvm-strip -N a k.o && llvm-objdump -d k.o > k.txt");
  EXPECT_EQ(summarizeFindings("waitfuzz check k.txt --mcpu gfx942"), formatExpectedHazard(7));
  EXPECT_EQ(
      summarizeFindings("sed '10i s_waitcnt lgkmcnt(1)' k.txt | waitfuzz check - --mcpu gfx942"),
      "status 0");
}

TEST_F(Check, TraversesDirectoriesAndContinuesAfterInvalidFile) {
  const ShellOutcome outcome = runScript(
      "mkdir -p d/e && cp k.s d/e/a.s && cp /bin/true d/ && echo notes > d/README && : > d/b.s "
      "&& waitfuzz check d");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.out, HasSubstr("1 hazard, 0 disputed, 0 unchecked, 1 input not read"));
  EXPECT_THAT(outcome.err, HasSubstr("d/b.s: is empty"));
}

TEST_F(Check, RejectsInvalidInputs) {
  expectError("waitfuzz check missing.s", "No such file");
  expectError(": | waitfuzz check -", "is empty");
  expectError("echo '; nothing' | waitfuzz check - --mcpu gfx942", "holds no instructions");
  expectError("printf 'a\\0b\\xff' | waitfuzz check -", "is binary");
  expectError("waitfuzz check /bin/true", "no machine code for an AMD GPU");
  expectError(kAssembleCommand + "head -c 200 k.o | waitfuzz check -", "truncated");
  expectError("echo 's_endpgm' | waitfuzz check -", "--mcpu");
  expectError("echo 'movq %rax, %rbx' | waitfuzz check - --mcpu gfx942",
              "<stdin>:1: invalid instruction");
  for (const std::string unterminated_text : {"t(2s\"", "t(2s/*", "a'\\''", "s_nop 0\n/* s_nop 0"})
    expectError("echo '" + unterminated_text + "' | timeout 60 waitfuzz check - --mcpu gfx942",
                "does not assemble");
  expectError("waitfuzz check k.s --mattr +xnak", "no feature 'xnak'");
  expectError("mkdir none && waitfuzz check none", "holds no assembly");
}

TEST_F(Check, CountsAllHazardsAndGroupsDuplicates) {
  writeTestFile("k.s",
                kKernelPrologue +
                    ".rept 500\nds_read_b32 v1, v0\nv_mov_b32 v3, v1\nv_mov_b32 v4, v1\n.endr\n");
  const llvm::json::Object json = runScript("waitfuzz check k.s --format json").parseJson();
  EXPECT_EQ(json.getArray("findings")->size(), 1);
  EXPECT_EQ(json.getObject("summary")->getInteger("hazards"), 1000);
}

TEST_F(Check, ExitStatusDistinguishesCleanHazardAndUnchecked) {
  writeTestFile("k.s", kKernelPrologue + ".long 0xffffffff\n");
  EXPECT_EQ(runScript("waitfuzz check k.s").status, 3);
  writeTestFile("k.s", kKernelPrologue + ".long 0x7e0002ff\n");  // Its literal is missing.
  EXPECT_EQ(runScript("waitfuzz check k.s").status, 3);
  writeTestFile(
      "k.s",
      kKernelPrologue +
          "ds_read_b32 v1, v0\n.rept 15\nds_write_b32 v0, v0\n.endr\nv_mov_b32 v3, v1\ns_endpgm\n");
  EXPECT_EQ(runScript("waitfuzz check k.s").status, 0);
  EXPECT_EQ(runScript("waitfuzz check k.s --strict").status, 1);
  writeTestFile("k.s", "global_load_b32 v1, v[2:3], off\nglobal_load_b32 v1, v[2:3], off\n");
  EXPECT_EQ(summarizeFindings("waitfuzz check k.s --mcpu gfx1100"), "status 0");
  EXPECT_EQ(summarizeFindings("waitfuzz check k.s --mcpu gfx1100 --strict"),
            "2: s_waitcnt vmcnt(0), status 1");
}

TEST_F(Check, HonorsIgnoreComments) {
  EXPECT_THAT(runScript("sed '7s/$/ ; waitfuzz: ignore (timing)/' k.s | waitfuzz check -").out,
              HasSubstr("0 hazards, 0 disputed, 0 unchecked, 1 suppressed"));
  EXPECT_EQ(
      summarizeFindings("sed '7i // waitfuzz: ignore HAZ-WAW, HAZ-RAW' k.s | waitfuzz check -"),
      "status 0");
  EXPECT_EQ(summarizeFindings("sed '7s/$/ ; waitfuzz: ignore HAZ-WAW/' k.s | waitfuzz check -"),
            formatExpectedHazard(7));
}

TEST_F(Check, EscapesFileNamesInSarif) {
  const llvm::json::Object json =
      runScript("cp k.s 'a [b]#.s' && waitfuzz check 'a [b]#.s' --format sarif").parseJson();
  const llvm::json::Object& result =
      *json.getArray("runs")->front().getAsObject()->getArray("results")->front().getAsObject();
  const llvm::json::Object& location =
      *result.getArray("locations")->front().getAsObject()->getObject("physicalLocation");
  EXPECT_EQ(result.getString("ruleId"), "HAZ-RAW");
  EXPECT_EQ(location.getObject("artifactLocation")->getString("uri"), "a%20%5Bb%5D%23.s");
  EXPECT_EQ(location.getObject("region")->getInteger("startLine"), 7);
}

}  // namespace
}  // namespace waitfuzz
