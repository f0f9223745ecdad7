// Input that exceeds a limit is rejected, within ulimit bounds on memory and CPU time.
#include "llvm/ADT/StringExtras.h"

#include "src/support/format.h"
#include "tests/cli/shell.h"
#include "tests/readers/readers.h"

namespace waitfuzz {
namespace {

std::string repeatText(size_t count, llvm::StringRef text) {
  return llvm::join(std::vector(count, text), "");
}

class Limits : public ShellTest {
 protected:
  void expectLimitError(const std::string& script, const std::string& expected_message) const {
    expectError("ulimit -v 4000000 -t 60; " + script, expected_message);
  }
  void expectAssemblyLimitError(const std::string& assembly,
                                const std::string& expected_message) const {
    writeTestFile("k.s", assembly);
    expectLimitError("waitfuzz check k.s --mcpu gfx942", expected_message);
  }
};

TEST_F(Limits, RejectsOversizedFile) {
  runScript(
      "truncate -s 1025M big.s; mkdir f; for f in big.ll f/finding.json; do ln big.s $f; done");
  for (const char* arguments : {"check big.s", "verify big.ll", "repro f", "fuzz --known big.s"})
    expectLimitError(std::string("waitfuzz ") + arguments, "larger than the limit of 1 GiB");
}

TEST_F(Limits, RejectsOversizedStream) {
  expectLimitError("yes s_nop 0 | waitfuzz check -", "<stdin>: is larger than the limit of 1 GiB");
}

TEST_F(Limits, RejectsExcessiveRepetition) {
  const char* const expected_message = "expand to more than the limit of 128 MiB";
  expectAssemblyLimitError(".REPT 1 << 40\ns_nop 0\n.endr\n", expected_message);
  expectAssemblyLimitError(".rept 1000\n.rept 1000\n.rept 1000\ns_nop 0\n.endr\n.endr\n.endr\n",
                           expected_message);
  expectAssemblyLimitError("n = 100000\n.rept n\n.rept n\n; only a comment\n.endr\n.endr\n",
                           expected_message);
  expectAssemblyLimitError("a: .fill 1 << 40, 4, 0\n", expected_message);
  expectAssemblyLimitError(".dcb.l 1 << 40, 0\n", expected_message);
  expectAssemblyLimitError("s_nop 0\n.skip 1 << 40\n", "larger than the limit of 256 MiB");
}

TEST_F(Limits, RejectsExcessiveMacroExpansion) {
  std::string text = ".macro m0\n.endm\n";
  for (int level = 1; level < 15; ++level) {
    text += std::format(".macro m{}\n", level);
    for (int call = 0; call < 10; ++call) text += std::format("m{}\n", level - 1);
    text += ".endm\n";
  }
  expectAssemblyLimitError(text + "m14\n", "more often than the limit of 2 million");
  expectAssemblyLimitError(".macro m\nm\nm\n.endm\nm\n", "nested more than 20 levels");
}

TEST_F(Limits, RejectsExcessiveArgumentExpansion) {
  const char* const expected_message = "expand to more than the limit of 128 MiB";
  std::string text = ".macro m0 a\n.endm\n";
  for (int level = 1; level < 15; ++level)
    text += std::format(".macro m{} a\nm{} {}\n.endm\n", level, level - 1, repeatText(10, "\\a"));
  expectAssemblyLimitError(text + "m14 x\n", expected_message);
  const std::string long_argument(100'000, 'x');
  const std::string body = repeatText(100'000, "\\a") + ":\n";
  expectAssemblyLimitError(".macro m a=" + long_argument + "\n" + body + ".endm\nm\n",
                           expected_message);
  expectAssemblyLimitError(".irp a, " + long_argument + "\n" + body + ".endr\n", expected_message);
  expectAssemblyLimitError(".irpc a, " + long_argument + "\n" + body + ".endr\n", expected_message);
}

TEST_F(Limits, RejectsExpressionsThatOverflowTheStack) {
  for (const std::string& operand : {repeatText(1'000'000, "~"), repeatText(1'000'000, "later+")}) {
    writeTestFile("k.s", "s_mov_b32 s0, " + operand + "1\nlater = 1\n");
    expectLimitError("ulimit -s 8192; waitfuzz check k.s --mcpu gfx942", "nest too deeply");
  }
}

TEST_F(Limits, MarksOversizedFunctionUnchecked) {
  writeTestFile("k.s", repeatText(3000, "s_call_b64 s[4:5], sub\n") + "s_endpgm\nsub:\n" +
                           repeatText(2000, "s_nop 0\n") + "s_setpc_b64 s[4:5]\n");
  const ShellOutcome outcome =
      runScript("ulimit -v 4000000 -t 60; waitfuzz check k.s --mcpu gfx942");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.out, testing::HasSubstr("the limit of 5 million instructions"));
}

TEST_F(Limits, RejectsExcessiveNesting) {
  expectAssemblyLimitError(".include \"k.s\"\n.include \"k.s\"\n",
                           "more often than the limit of 10,000");
  expectAssemblyLimitError("s_nop " + std::string(100'000, '(') + "0\n",
                           "deeper than the limit of 200");
  std::string nested = "code";
  for (int level = 0; level < 10; ++level) nested = makeBundle(nested);
  expectAssemblyLimitError(nested, "nest too deeply");
}

TEST_F(Limits, RejectsOversizedDecompressedBundle) {
  expectAssemblyLimitError(makeCompressedBundle("code", size_t{9} << 30),
                           "larger than the limit of 8 GiB");
  expectAssemblyLimitError(makeCompressedBundle("code", size_t{7} << 30), "cannot expand to");
}

TEST_F(Limits, TruncatesErrorList) {
  expectLimitError("yes nonsense | head -n 5000000 | waitfuzz check - --mcpu gfx942",
                   "at least 995 more errors");
}

}  // namespace
}  // namespace waitfuzz
