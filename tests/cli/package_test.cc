#include "tests/cli/shell.h"

namespace waitfuzz {
namespace {

using testing::HasSubstr;
using testing::Not;

using Package = ShellTest;

TEST_F(Package, RunsFromAnyDirectoryWithBundledLlvm) {
  writeTestFile("k.s", "global_load_dword v0, v[2:3], off\nv_mov_b32 v1, v0\n");
  ASSERT_EQ(runScript("mkdir 'a b' && tar -C 'a b' -xf $ROOT/waitfuzz.tar.gz").status, 0);
  const auto run_with_package = [&](const std::string& script) {
    return runScript(
        R"(prefix="$PWD/a b/waitfuzz"; run_package() { PATH=/nowhere "$prefix/bin/waitfuzz" "$@"; }; )" +
        script);
  };
  EXPECT_THAT(run_with_package("run_package check k.s --mcpu gfx942").out, HasSubstr("HAZ-RAW"));
  EXPECT_THAT(
      run_with_package(
          R"(run_package verify "$prefix"/corpus/findings/bar-hang+export/program.ll --mcpu gfx1200)")
          .out,
      HasSubstr("BAR-HANG"));
  const ShellOutcome fuzzed = run_with_package(R"(
      PATH=/nowhere "$prefix/bin/waitfuzz" fuzz counters --mcpu gfx1100 --jobs 1 --time 200 >&2 &
      until [[ -e waitfuzz-out/findings/weak-vscnt+store ]] || ! kill -0 $!; do sleep 0.1; done
      kill $!; wait $! && LD_DEBUG=files sh waitfuzz-out/findings/weak-vscnt+store/command.sh 2>&1 |
        grep -E 'rocdl|calling init')");
  EXPECT_THAT(fuzzed.out, HasSubstr("rocdl.s.waitcnt")) << fuzzed.err;
  EXPECT_THAT(fuzzed.out, HasSubstr("a b/waitfuzz/llvm/bin/../lib/libLLVM"));
  writeTestFile("loaded", fuzzed.out);
  EXPECT_EQ(
      runScript("grep 'init: /' loaded | grep -vE 'a b/|/(ld-[^/]*|lib(c|m|dl|rt|pthread))[.]so'")
          .out,
      "")
      << "Only glibc may come from the system.";
  EXPECT_THAT(run_with_package(R"("$prefix"/fuzzers/pass_fuzzer -runs=4 2>&1)").out,
              HasSubstr("Done 4 runs"));
  runScript("rm -r 'a b'");
}

TEST_F(Package, HasTheLicenseOfEachLibrary) {
  const ShellOutcome missing = runScript(R"(tar -tf $ROOT/waitfuzz.tar.gz >files &&
      for name in $(sed -n 's,^waitfuzz/llvm/lib/,,p' files) libstdc++.a libgcc.a libLLVM.a \
          libMLIR.a libclang_rt.fuzzer.a llc; do
        grep -qxF "waitfuzz/llvm/licenses/$name.txt" files || echo "$name"
      done; grep -q llvm/lib/libLLVM files)");
  EXPECT_EQ(missing.status, 0);
  EXPECT_EQ(missing.out, "");
  EXPECT_THAT(
      runScript("tar -xOf $ROOT/waitfuzz.tar.gz waitfuzz/llvm/licenses/libstdc++.a.txt").out,
      HasSubstr("RUNTIME LIBRARY EXCEPTION"));
}

using Help = ShellTest;

TEST_F(Help, PrintsExamplesAndVersion) {
  EXPECT_THAT(runScript("waitfuzz --help").out, HasSubstr("  waitfuzz verify kernel.ll"));
  const std::string help = runScript("waitfuzz decode --help").out;
  EXPECT_THAT(help, HasSubstr("  waitfuzz decode --mcpu gfx1200"));
  EXPECT_THAT(help, Not(HasSubstr("waitfuzz verify")));
  EXPECT_THAT(runScript("waitfuzz --version").out, HasSubstr("LLVM " LLVM_VERSION_STRING));
}

TEST_F(Help, CompletesSubcommandsFlagsAndValues) {
  const auto get_completions = [&](const std::string& words) {
    return runScript("source <(waitfuzz completion bash); COMP_WORDS=(waitfuzz " + words +
                     "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _waitfuzz; echo ${COMPREPLY[*]}")
        .out;
  };
  EXPECT_EQ(get_completions("re"), "reduce repro\n");
  EXPECT_EQ(get_completions("fuzz --time 5 co"), "codegen counters\n");
  EXPECT_EQ(get_completions("fuzz --out co"), "\n");
  EXPECT_EQ(get_completions("check --de"), "--defsym\n");
  EXPECT_EQ(get_completions("check --mcpu = gfx95"), "gfx950\n");
  EXPECT_EQ(get_completions("verify --format s"), "sarif\n");
  expectError("waitfuzz completion csh", "bash or zsh");
}

}  // namespace
}  // namespace waitfuzz
