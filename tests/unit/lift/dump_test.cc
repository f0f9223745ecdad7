#include "src/lift/dump.h"

#include <gmock/gmock.h>

#include "oracles/analysis/mode_analysis.h"
#include "oracles/scoreboard.h"
#include "src/lift/snapshot.h"
#include "tests/helpers.h"

namespace waitfuzz {
namespace {

// Returns a MIR dump that contains `wait`, in the format of the register allocation passes.
std::string makeMirDump(const std::string& wait) {
  return "*** IR Dump After Sinking (sink) ***\ndefine void @k() {\n}\n"
         "# *** IR Dump After Greedy Register Allocator (greedy) ***:\n"
         "# Machine code for function k: NoPHIs\n"
         "0B\tbb.0.entry:\n"
         "\t  successors: %bb.3(0x80000000); %bb.3(100.00%)\n"
         "16B\t  renamable $vgpr1 = GLOBAL_LOAD_DWORD killed $vgpr2_vgpr3, 0, 0, implicit $exec :: "
         "(load (s32), addrspace 1)\n"
         "32B\tbb.3:\n"
         "48B\t  " +
         wait +
         "\n"
         "64B\t  $vgpr4 = V_MOV_B32_e32 $vgpr1, implicit $exec\n"
         "80B\t  AN_OPCODE_OF_ANOTHER_RELEASE 1\n"
         "96B\t  S_ENDPGM 0\n"
         "# End machine code for function k.\n";
}

size_t countHazards(const std::string& wait) {
  const std::string text = makeMirDump(wait);
  const std::vector<MirDump> dumps = parseMirDump(text);
  EXPECT_EQ(dumps.size(), 1);
  EXPECT_EQ(dumps.at(0).pass, "greedy");
  Function function = liftDump(dumps.at(0), *getGpu("gfx942").family, {}).function;
  annotateInstructions(function);
  return Scoreboard().checkFunction(function).hazards.size();
}

TEST(MirDump, LiftsNumericAndSymbolicWaitOperands) {
  EXPECT_EQ(countHazards("S_WAITCNT 49279"), 1);
  EXPECT_EQ(countHazards("S_WAITCNT 3952, debug-location !6; k.c:2"), 0);
  EXPECT_EQ(countHazards("S_WAITCNT .Vmcnt_1_Lgkmcnt_0"), 1);
  EXPECT_EQ(countHazards("S_WAITCNT .Vmcnt_0"), 0);
}

TEST(MirDump, ParsesSymbolicWaitsIntoSnapshot) {
  const std::string text = makeMirDump("S_WAITCNT .Vmcnt_2_Lgkmcnt_0");
  const llvm::StringMap<Snapshot> snapshots = parseSnapshots(text);
  EXPECT_EQ(snapshots.at("k").blocks.at(1).ops.at(0).named_wait,
            (Wait{{Counter::Vm, 2}, {Counter::Lgkm, 0}}));
  EXPECT_EQ(parseNamedWait(".VaVdst_3_VmVsrc_0"),
            (Wait{{Counter::VaVdst, 3}, {Counter::VmVsrc, 0}}));
}

}  // namespace
}  // namespace waitfuzz
