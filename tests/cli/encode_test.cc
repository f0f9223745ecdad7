#include "tests/cli/shell.h"

namespace waitfuzz {
namespace {

using testing::HasSubstr;
using Encode = ShellTest;

TEST_F(Encode, PrintsTheInstructionAndItsImmediate) {
  EXPECT_EQ(runScript("waitfuzz encode --mcpu gfx942 vmcnt=0").out,
            "s_waitcnt vmcnt(0)  ; 3952 = 0x0f70: vmcnt(0)\n");
  EXPECT_THAT(runScript("waitfuzz encode --mcpu gfx942").out, HasSubstr("53119"));
  EXPECT_THAT(runScript("waitfuzz encode --mcpu gfx1100 store=0").out,
              HasSubstr("s_waitcnt_vscnt null, 0x0"));
  EXPECT_THAT(runScript("waitfuzz encode --mcpu gfx1200 load=999999999999999999999").out,
              HasSubstr("no wait"));
}

TEST_F(Encode, AcceptsAssemblySyntaxCaseInsensitively) {
  EXPECT_THAT(
      runScript("waitfuzz encode --mcpu=GFX942:xnack- 'S_WAITCNT LGKMCNT(0) & vmcnt(63)'").out,
      HasSubstr("49279"));
  EXPECT_THAT(runScript("waitfuzz encode --mcpu fiji vmcnt=010").out, HasSubstr("vmcnt(10)"));
}

TEST_F(Encode, DecodesImmediates) {
  EXPECT_THAT(runScript("waitfuzz decode --mcpu gfx942 53007").out,
              HasSubstr("s_waitcnt expcnt(0)"));
  const llvm::json::Object json =
      runScript("waitfuzz decode --format json --mcpu gfx1250 s_wait_storecnt_dscnt 0x301")
          .parseJson();
  EXPECT_EQ(*json.getArray("instructions")->front().getAsObject()->get("wait"),
            llvm::json::Value(llvm::json::Object{{"storecnt", 3}, {"dscnt", 1}}));
}

TEST_F(Encode, RejectsInvalidArguments) {
  expectError("waitfuzz", "specify a subcommand");
  expectError("waitfuzz encode --nonsense", "--nonsense");
  expectError("waitfuzz encode vmcnt=0", "--mcpu");
  expectError("waitfuzz encode --mcpu gfx999", "unknown GPU 'gfx999'");
  expectError("waitfuzz encode --mcpu gfx1200 vmcnt=0", "gfx1200 has no counter 'vmcnt'");
  expectError("waitfuzz encode --mcpu gfx942 vmcnt=-1", "0 or more");
  expectError("waitfuzz decode --mcpu gfx942 65536", "0 to 65535");
  expectError("waitfuzz decode --mcpu gfx1200 3", "specify the instruction");
}

}  // namespace
}  // namespace waitfuzz
