// Each rule in both directions: the hazard, and the weakest wait that clears it.
#include "oracles/scoreboard.h"

#include <gmock/gmock.h>

#include "llvm/ADT/StringExtras.h"

#include "oracles/analysis/witness_path.h"
#include "oracles/analyze.h"
#include "oracles/encoding.h"
#include "src/fuzz_targets/oracle_comparison.h"
#include "src/report/hazard_finding.h"
#include "src/support/format.h"
#include "tests/helpers.h"

namespace waitfuzz {
namespace {

// In `code`, `@` precedes the instruction that has the hazard.
struct RuleTestCase {
  const char* name;
  const char* gpu;
  std::string code;
  // "RULE: suggested fix", with "?" after a disputed rule. Empty if the code needs no wait.
  const char* expected;
  const char* features = "";
};

std::string repeatInstruction(int count, const std::string& instruction) {
  std::string text;
  for (int i = 0; i < count; ++i) text += instruction + "|";
  return text;
}

const std::string kUse = "@ v_mov_b32 v9, v1";
const std::string kClobber = "@ v_mov_b32 v1, 0";
const std::string kGfx9Load = "global_load_dword v1, v[2:3], off|";
// Leaves its load pending only after an odd number of iterations. s5 is the trip count.
const std::string kUnrolledLoop =
    "a:" + kGfx9Load +
    "s_add_u32 s4, s4, 1 | s_cmp_lt_u32 s4, s5 | s_cbranch_scc0 b | s_waitcnt vmcnt(0) | s_add_u32 "
    "s4, s4, 1 | s_cmp_lt_u32 s4, s5 | s_cbranch_scc1 a | b:";
const std::string kGfx9OtherLoad = "global_load_dword v4, v[2:3], off|";
const std::string kGfx9Store = "global_store_dword v[2:3], v5, off|";
const std::string kLoad = "global_load_b32 v1, v[2:3], off|";
const std::string kOtherLoad = "global_load_b32 v4, v[2:3], off|";
const std::string kStore = "global_store_b32 v[2:3], v5, off|";
const std::string kImageOperands = ", v[2:3], s[0:7], s[8:11] dmask:1 dim:2D|";
const std::string kImageAtomic = "image_atomic_add v1, v2, s[0:7] dmask:1 ";
const std::string kEnableExpertMode = "s_setreg_imm32_b32 hwreg(26, 0, 2), 2|";
const std::string kCall = "s_swappc_b64 s[30:31], s[4:5]|";
const std::string kGfx9Entry = "f: s_waitcnt vmcnt(0) lgkmcnt(0)|";
const std::string kGfx1250Entry = "f: s_wait_loadcnt_dscnt 0 | s_wait_kmcnt 0|";
const std::string kReturn = "s_setpc_b64 s[30:31]";
const std::string kDeallocVgprs = "s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)";
const std::string kAsyncLoad = "global_load_async_to_lds_b32 v1, v[2:3], off|";

std::vector<RuleTestCase> listRuleTestCases() {
  return {
      // Sections 1 and 2.
      {"ImageAtomicReturnsWithGlc", "gfx900", kImageAtomic + "glc|" + kUse,
       "HAZ-RAW: s_waitcnt vmcnt(0)"},
      {"ImageAtomicReturnsNothingWithUnorm", "gfx900", kImageAtomic + "unorm | v_mov_b32 v1, 0",
       ""},
      {"ImageAtomicReturnsWithGlcOnGfx11", "gfx1100", kImageAtomic + "dim:1D glc|" + kUse,
       "HAZ-RAW: s_waitcnt vmcnt(0)"},
      {"ImageAtomicReturnsNothingOnGfx10", "gfx1030",
       kImageAtomic + "dim:1D unorm | v_mov_b32 v1, 0", ""},
      {"ImageAtomicReturnsWithTemporalHint", "gfx1200",
       kImageAtomic + "dim:1D th:TH_ATOMIC_RETURN|" + kUse, "HAZ-RAW: s_wait_loadcnt 0x0"},
      {"ImageAtomicWithoutResultIsNotALoad", "gfx1200",
       "global_load_b32 v5, v[2:3], off|" + kImageAtomic +
           "dim:1D | s_wait_loadcnt 1 | @ v_mov_b32 v9, v5",
       "HAZ-RAW: s_wait_loadcnt 0x0"},
      {"LdsRetiresInOrder", "gfx942",
       "ds_read_b32 v1, v0 | ds_write_b32 v0, v0 | s_load_dword s4, s[0:1], 0|" + kUse,
       "HAZ-RAW: s_waitcnt lgkmcnt(1)"},
      {"ScalarLoadsRetireOutOfOrder", "gfx942",
       "s_load_dword s4, s[0:1], 0 | s_load_dword s5, s[0:1], 0 |@ s_mov_b32 s6, s4",
       "HAZ-RAW: s_waitcnt lgkmcnt(0)"},
      {"MemtimeCountsOnLgkm", "gfx600", "s_memtime s[4:5] |@ s_mov_b32 s6, s5",
       "HAZ-RAW: s_waitcnt lgkmcnt(0)"},
      {"StoresShareLoadCounterOnGfx9", "gfx900", kGfx9Load + kGfx9Store + kUse,
       "HAZ-RAW: s_waitcnt vmcnt(1)"},
      {"StoresUseSeparateCounterOnGfx10", "gfx1030", kGfx9Load + kGfx9Store + kUse,
       "HAZ-RAW: s_waitcnt vmcnt(0)"},
      {"AtomicWithResultIsALoad", "gfx1200",
       kLoad +
           "global_atomic_add_u32 v4, v[2:3], v5, off th:TH_ATOMIC_RETURN | global_atomic_add_u32 "
           "v[2:3], v5, off|" +
           kUse,
       "HAZ-RAW: s_wait_loadcnt 0x1"},
      {"DmaCountsOnVm", "gfx942", kGfx9Load + "global_load_lds_dword v[2:3], off|" + kUse,
       "HAZ-RAW: s_waitcnt vmcnt(1)"},
      {"DmaIsNotOnLgkm", "gfx942", "ds_read_b32 v1, v0 | global_load_lds_dword v[2:3], off|" + kUse,
       "HAZ-RAW: s_waitcnt lgkmcnt(0)"},
      {"FlatNeedsZeroOnGfx9", "gfx900",
       "flat_load_dword v1, v[2:3] | ds_read_b32 v6, v0 |" + kGfx9OtherLoad + kUse,
       "HAZ-RAW: s_waitcnt vmcnt(0) lgkmcnt(0)"},
      {"FlatIsUnorderedWithGlobalLoad", "gfx900", kGfx9Load + "flat_load_dword v4, v[2:3]|" + kUse,
       "HAZ-RAW: s_waitcnt vmcnt(0)"},
      {"FlatIsOrderedPerCounterOnGfx10", "gfx1030",
       "flat_load_dword v1, v[2:3] |" + kGfx9OtherLoad + kUse,
       "HAZ-RAW: s_waitcnt vmcnt(1) lgkmcnt(0)"},
      {"GdsIsUnorderedWithLds", "gfx900",
       "ds_read_b32 v1, v0 gds | ds_read_b32 v2, v0 | ds_read_b32 v3, v0 gds|" + kUse,
       "HAZ-RAW: s_waitcnt lgkmcnt(1)"},
      {"MessagesAreUnorderedWithLds", "gfx900", "ds_read_b32 v1, v0 | s_sendmsg 1|" + kUse,
       "HAZ-RAW: s_waitcnt lgkmcnt(0)"},
      {"RepliesAreUnorderedWithMessages", "gfx1100",
       "s_sendmsg_rtn_b32 s4, 128 | s_sendmsg 1 | s_sendmsg_rtn_b32 s5, 128 |@ s_mov_b32 s6, s4",
       "HAZ-RAW: s_waitcnt lgkmcnt(1)"},
      {"SamplesAreOrderedWithLoads", "gfx1100", kLoad + "image_sample v4" + kImageOperands + kUse,
       "HAZ-RAW: s_waitcnt vmcnt(1)"},
      {"SamplesAreUnorderedWithoutMemoryOrdered", "gfx1100",
       ".amdhsa_kernel k | .amdhsa_memory_ordered 0 | .end_amdhsa_kernel | k:" + kLoad +
           "image_sample v4" + kImageOperands + kUse,
       "HAZ-RAW: s_waitcnt vmcnt(0)"},
      {"SampleCounter", "gfx1200",
       "image_sample v1, [v2, v3], s[0:7], s[8:11] dmask:1 dim:2D|" + kOtherLoad + kUse,
       "HAZ-RAW: s_wait_samplecnt 0x0"},
      {"BvhCounter", "gfx1200",
       "image_bvh_intersect_ray v[0:3], [v4, v5, v[6:8], v[10:12], v[13:15]], s[0:3]|" + kUse,
       "HAZ-RAW: s_wait_bvhcnt 0x0"},
      {"ExportsAreOrderedPerTargetClass", "gfx1100",
       "exp mrt0 v1, off, off, off | exp mrtz v2, off, off, off | exp dual_src_blend0 v2, off, "
       "off, off | exp pos0 v2, off, off, off | exp prim v2, off, off, off|" +
           kClobber,
       "HAZ-WAR-EXP: s_waitcnt expcnt(1)"},
      {"DirectLoadsAreUnorderedWithExports", "gfx1100",
       "lds_param_load v1, attr0.x | exp mrt0 v2, off, off, off | lds_direct_load v3|" + kUse,
       "HAZ-RAW: s_waitcnt expcnt(1)"},
      {"InterpolationWithSufficientWaitExp", "gfx1100",
       "lds_param_load v1, attr0.x | v_interp_p10_f32 v4, v1, v2, v1 wait_exp:0", ""},
      {"InterpolationWithInsufficientWaitExp", "gfx1100",
       "lds_param_load v1, attr0.x |@ v_interp_p10_f32 v4, v1, v2, v1 wait_exp:1",
       "HAZ-RAW: s_waitcnt expcnt(0)"},
      {"PrefetchIsNotCounted", "gfx1200",
       "s_sendmsg_rtn_b32 s4, 128 | s_prefetch_data s[0:1], 0, null, 0 |@ s_mov_b32 s6, s4",
       "HAZ-RAW: s_wait_kmcnt 0x0"},
      {"FullCounterStalls", "gfx1200", kLoad + repeatInstruction(63, "global_inv") + kUse, ""},
      {"NearlyFullCounter", "gfx1200", kLoad + repeatInstruction(62, "global_inv") + kUse,
       "HAZ-RAW: s_wait_loadcnt 0x3e"},
      {"FullCounterBeforeGfx12", "gfx942",
       "ds_read_b32 v1, v0|" + repeatInstruction(15, "ds_write_b32 v0, v0") + kUse,
       "HAZ-RAW?: s_waitcnt lgkmcnt(14)"},
      {"HighBitsAreNotCompared", "gfx1200", kLoad + "s_wait_loadcnt 0x40|" + kUse, ""},
      {"LegacyWaitDrainsCountersOnGfx12", "gfx1200", kLoad + "s_waitcnt 0xffff|" + kUse, ""},
      {"WorstCasePathDeterminesBound", "gfx942",
       "ds_read_b32 v1, v0 | s_cbranch_scc0 a | ds_read_b32 v2, v0 | a:" + kUse,
       "HAZ-RAW: s_waitcnt lgkmcnt(0)"},
      {"LoopCarriedHazard", "gfx942",
       "a: " + kUse + "| ds_read_b32 v1, v0 | ds_read_b32 v2, v0 | s_cbranch_scc0 a",
       "HAZ-RAW: s_waitcnt lgkmcnt(1)"},

      // Section 3.
      {"AluOverwritesLoadResult", "gfx942", kGfx9Load + kClobber, "HAZ-WAW: s_waitcnt vmcnt(0)"},
      {"LoadOverwritesLoadResult", "gfx1100", kLoad + kLoad, ""},
      {"LoadOverwritesLoadResultOnGfx12", "gfx1200", kLoad + "@" + kLoad,
       "HAZ-WAW: s_wait_loadcnt 0x0"},
      {"FlatOverwritesLoadResult", "gfx900", kGfx9Load + "@ flat_load_dword v1, v[2:3]",
       "HAZ-WAW: s_waitcnt vmcnt(0)"},
      {"SampleOverwritesLoadResult", "gfx1100", kLoad + "@ image_sample v1" + kImageOperands,
       "HAZ-WAW: s_waitcnt vmcnt(0)"},
      {"SampleOverwritesSampleResult", "gfx1100",
       "image_sample v1" + kImageOperands + "image_sample v1" + kImageOperands, ""},
      {"PointSample", "gfx1150",
       "image_sample v1" + kImageOperands + "@ image_sample v1" + kImageOperands,
       "HAZ-WAW-PSA: s_waitcnt vmcnt(0)"},
      {"LdsOverwritesLdsResult", "gfx942", "ds_read_b32 v1, v0 | ds_read_b32 v1, v0", ""},
      {"LdsOverwritesLoadResult", "gfx942", kGfx9Load + "@ ds_read_b32 v1, v0",
       "HAZ-WAW: s_waitcnt vmcnt(0)"},
      {"OppositeHalves", "gfx1200",
       "global_load_d16_b16 v1, v[2:3], off | global_load_d16_hi_b16 v1, v[2:3], off", ""},
      {"SameHalf", "gfx1200",
       "global_load_d16_b16 v1, v[2:3], off |@ global_load_d16_u8 v1, v[2:3], off",
       "HAZ-WAW: s_wait_loadcnt 0x0"},
      {"ValuOnOtherHalf", "gfx1100", "global_load_d16_b16 v1, v[2:3], off |@ v_mov_b16 v1.h, v2.l",
       "HAZ-D16: s_waitcnt vmcnt(0)"},
      {"StoreOfOtherHalf", "gfx906",
       "global_load_short_d16 v1, v[2:3], off | global_store_short_d16_hi v[2:3], v1, off", "",
       "-sramecc"},
      {"EccWritesBothHalves", "gfx906",
       "global_load_short_d16 v1, v[2:3], off |@ global_store_short_d16_hi v[2:3], v1, off",
       "HAZ-RAW: s_waitcnt vmcnt(0)"},
      {"Accumulator", "gfx90a",
       "global_load_dword a1, v[2:3], off | v_mov_b32 v1, v1 |@ v_accvgpr_read_b32 v9, a1",
       "HAZ-RAW: s_waitcnt vmcnt(0)"},
      {"CompareSwapReturnsOneValue", "gfx942",
       "buffer_atomic_cmpswap v[0:1], off, s[0:3], 0 sc0|" + kClobber, ""},
      {"StoreDataIsNotLockedOnGfx7", "gfx700", "buffer_store_dword v1, off, s[0:3], 0|" + kClobber,
       ""},
      {"StoreDataIsLockedOnGfx6", "gfx600",
       "buffer_store_dword v1, v2, s[0:3], 0 offen | v_mov_b32 v2, 0 | buffer_store_dword v3, off, "
       "s[0:3], 0|" +
           kClobber,
       "HAZ-WAR-GFX6: s_waitcnt expcnt(1)"},
      {"StoreCompletionUnlocksData", "gfx600",
       "buffer_store_dword v1, off, s[0:3], 0 | s_waitcnt vmcnt(0)|" + kClobber, ""},
      {"ExportLocksExec", "gfx900",
       "exp mrt0 v1, off, off, off | s_mov_b32 m0, 0 | v_mov_b32 v0, 0 |@ s_mov_b64 exec, 0",
       "HAZ-WAR-EXP: s_waitcnt expcnt(0)"},
      {"GdsLocksSources", "gfx1030", "ds_write_b32 v0, v1 gds|" + kClobber,
       "HAZ-WAR-GDS: s_waitcnt expcnt(0)"},
      {"GdsBeforeWaveSync", "gfx1100",
       "ds_store_b32 v0, v1 gds |@ ds_gws_init v2 gds | s_waitcnt lgkmcnt(0) | s_nop 0",
       "HAZ-GWS: s_waitcnt lgkmcnt(0)"},
      {"EndAfterWaveSync", "gfx1100", "ds_gws_init v2 gds | s_waitcnt lgkmcnt(0) |@ s_endpgm",
       "HAZ-GWS: s_nop 0"},
      {"AlwaysGds", "gfx1100", "ds_add_gs_reg_rtn v[0:1], v0 gds |@ s_endpgm",
       "HAZ-GDS-ALWAYS: s_waitcnt lgkmcnt(0)"},
      {"DirectLoadOverwritesValuSource", "gfx1100",
       "v_mov_b32 v2, v1 | v_mov_b32 v3, 0 |@ lds_direct_load v1 wait_vdst:2",
       "HAZ-LDSDIR: s_waitcnt_depctr depctr_va_vdst(1)"},
      {"DirectLoadWithSufficientWaitVdst", "gfx1100",
       "v_mov_b32 v2, v1 | v_mov_b32 v3, 0 | lds_direct_load v1 wait_vdst:1", ""},
      {"DirectLoadOverwritesAddress", "gfx1200",
       "ds_store_b32 v1, v2 |@ ds_direct_load v1 wait_vm_vsrc:1",
       "HAZ-LDSDIR: s_wait_alu depctr_vm_vsrc(0)"},
      {"InterveningValuClearsDirectLoadHazard", "gfx1200",
       "ds_store_b32 v1, v2 | v_mov_b32 v3, 0 | ds_direct_load v1 wait_vm_vsrc:1", ""},
      {"ScalarClause", "gfx90a", "s_load_dword s4, s[0:1], 0 |@ s_load_dwordx2 s[0:1], s[2:3], 0",
       "HAZ-SMEM-REPLAY: s_nop 0", "+xnack"},
      {"ScalarClauseWithoutXnack", "gfx90a",
       "s_load_dword s4, s[0:1], 0 | s_load_dwordx2 s[0:1], s[2:3], 0", ""},
      {"BarrierSignalWritesSccAsynchronously", "gfx1200",
       "s_barrier_signal_isfirst -1 |@ s_cselect_b32 s0, 1, 0", "HAZ-SCC: s_wait_kmcnt 0x0"},
      {"BarrierWaitRetiresSccWrite", "gfx1200",
       "s_barrier_signal_isfirst -1 | s_barrier_wait -1 | s_cselect_b32 s0, 1, 0", ""},
      {"WaitOnOtherBarrierLeavesSccPending", "gfx1250",
       "s_barrier_signal_isfirst -1 | s_barrier_wait -3 |@ s_cmp_eq_u32 s0, 0",
       "HAZ-SCC: s_wait_kmcnt 0x0"},
      {"BarrierLeaveWritesScc", "gfx1250", "s_barrier_leave |@ s_cselect_b32 s0, 1, 0",
       "HAZ-SCC: s_wait_kmcnt 0x0"},
      {"BarrierState", "gfx1200", "s_get_barrier_state s4, -1 |@ s_mov_b32 s5, s4",
       "HAZ-RAW: s_wait_kmcnt 0x0"},
      {"VcczAfterScalarLoad", "gfx700",
       "v_cmp_eq_u32 vcc, 0, v0 | s_load_dword s4, s[0:1], 0 |@ s_cbranch_vccz a | a:",
       "HAZ-VCCZ: s_waitcnt lgkmcnt(0); s_mov_b64 vcc, vcc"},
      {"VcczAfterPartialWrite", "gfx900",
       "s_mov_b32 vcc_lo, 0 |@ s_cbranch_vccz a | a:", "HAZ-VCCZ-PART: s_mov_b64 vcc, vcc"},
      {"VcczAfterReply", "gfx1100",
       "s_sendmsg_rtn_b32 vcc_lo, 128 | s_waitcnt lgkmcnt(0) |@ s_cbranch_vccz a | a:",
       "HAZ-VCCZ-PART: s_mov_b32 vcc_lo, vcc_lo"},
      {"SaluWriteOfPairReadByValu", "gfx1200",
       "v_mov_b32 v0, s1 | s_mov_b32 s0, 66 |@ s_mov_b32 s2, s0",
       "HAZ-SGPR12: s_wait_alu depctr_sa_sdst(0)"},
      {"SaluWriteOfOtherPair", "gfx1200", "v_mov_b32 v0, s1 | s_mov_b32 s2, 66 | s_mov_b32 s3, s2",
       ""},
      {"ValuWriteOfPairReadByValu", "gfx1200",
       "v_mov_b32 v0, s1 | v_readfirstlane_b32 s0, v0 |@ v_mov_b32 v0, s0",
       "HAZ-SGPR12: s_wait_alu depctr_va_sdst(0)"},
      {"ValuWriteOfVcc", "gfx1200",
       "v_cndmask_b32 v0, v1, v2 | v_cmp_eq_u32 vcc_lo, 0, v0 |@ v_cndmask_b32 v0, v1, v2",
       "HAZ-SGPR12: s_wait_alu depctr_va_vcc(0)"},
      {"SaluWriteReplacedByValuWrite", "gfx1200",
       "v_cndmask_b32 v0, v1, v2 | s_mov_b32 vcc_lo, 1 | v_cmp_eq_u32 vcc_lo, 0, v0 |@ "
       "v_cndmask_b32 v0, v1, v2",
       "HAZ-SGPR12: s_wait_alu depctr_va_vcc(0)"},
      {"OtherBank", "gfx1250", "s_set_vgpr_msb 0x40|" + kLoad + "s_set_vgpr_msb 0|" + kUse, ""},
      {"SameBank", "gfx1250", "s_set_vgpr_msb 0x40|" + kLoad + "s_set_vgpr_msb 1|" + kUse,
       "HAZ-RAW: s_wait_loadcnt 0x0"},
      {"BankFromMode", "gfx1250",
       "s_setreg_imm32_b32 hwreg(1), 0x1000|" + kLoad + "s_set_vgpr_msb 1|" + kUse,
       "HAZ-RAW: s_wait_loadcnt 0x0"},
      {"TupleCrossesBankBoundary", "gfx1250",
       "ds_load_b128 v[254:257], v4 | s_set_vgpr_msb 1|" + kUse, "HAZ-RAW: s_wait_dscnt 0x0"},
      {"StoreDataIsSrc1", "gfx1250",
       "s_set_vgpr_msb 0x80 | ds_load_b32 v5, v0 | s_set_vgpr_msb 8|@" + kStore,
       "HAZ-RAW: s_wait_dscnt 0x0"},
      {"BufferDataIsDst", "gfx1250",
       "s_set_vgpr_msb 0x80 | ds_load_b32 v5, v0 |@ buffer_store_b32 v5, off, s[0:3], null",
       "HAZ-RAW: s_wait_dscnt 0x0"},
      {"AccumulatorIsDst", "gfx1250",
       "s_set_vgpr_msb 0x40 | ds_load_b32 v1, v0 |@ v_fmac_f32 v1, v2, v3",
       "HAZ-RAW: s_wait_dscnt 0x0"},
      {"FmamkUsesSrc2", "gfx1250",
       "s_set_vgpr_msb 0x40 | ds_load_b32 v1, v0 | s_set_vgpr_msb 0x10 |@ v_fmamk_f32 v9, v2, 2.5, "
       "v1",
       "HAZ-RAW: s_wait_dscnt 0x0"},
      {"DualIssueBanks", "gfx1250",
       "s_set_vgpr_msb 0x40 | ds_load_b32 v1, v0 | s_set_vgpr_msb 4 |@ v_dual_mov_b32 v8, v2 :: "
       "v_dual_add_f32 v9, v3, v1",
       "HAZ-RAW: s_wait_dscnt 0x0"},
      {"BanksAfterModeWrite", "gfx1250", "s_setreg_imm32_b32 hwreg(1, 0, 4), 0 |@ s_set_vgpr_msb 1",
       "MSB-SETREG: s_nop 0"},
      {"ReplayLocksAddress", "gfx1250",
       kStore + "global_load_b32 v6, v[8:9], off |@ v_mov_b32 v2, 0", "X-WAR: s_wait_xcnt 0x1"},
      {"ReplayLocksExec", "gfx1250", kStore + "@ s_mov_b32 exec_lo, 0", "X-WAR: s_wait_xcnt 0x0"},
      {"ScalarReplayIsUnordered", "gfx1250",
       "s_load_b32 s4, s[0:1], 0 | s_load_b32 s5, s[2:3], 0 |@ s_mov_b32 s0, 0",
       "X-WAR: s_wait_xcnt 0x0"},
      {"VmemOverwritesVmemSource", "gfx1250", kStore + "global_load_b32 v5, v[8:9], off", ""},
      {"SwitchToScalarDrains", "gfx1250", kStore + "s_load_b32 s4, s[0:1], 0 | v_mov_b32 v2, 0",
       ""},
      {"SwitchToVmemDrains", "gfx1250", "s_load_b32 s4, s[0:1], 0|" + kStore + "s_mov_b32 s0, 0",
       ""},
      {"BranchDrains", "gfx1250", kStore + "s_cbranch_scc0 a | a: v_mov_b32 v2, 0", ""},
      {"CompletionImpliesTranslation", "gfx1250",
       kStore + kLoad + "s_wait_loadcnt 0 | v_mov_b32 v5, 0", ""},
      {"OlderCompletionDoesNotImplyTranslation", "gfx1250",
       kLoad + kStore + "s_wait_loadcnt 0 |@ v_mov_b32 v5, 0", "X-WAR: s_wait_xcnt 0x0"},
      {"AtomicAfterStore", "gfx1250",
       kStore + "@ global_atomic_add_u32 v[2:3], v5, off | global_atomic_add_u32 v[2:3], v5, off",
       "X-ATOMIC: s_wait_xcnt 0x0"},
      {"LdsDoesNotEndAtomicSequence", "gfx1250",
       "global_atomic_add_u32 v[2:3], v4, off | ds_store_b32 v6, v7 | global_atomic_add_u32 "
       "v[2:3], v4, off",
       ""},
      {"LastWriteOfScc", "gfx1200", "s_barrier_signal_isfirst -1 | s_alloc_vgpr 0 | s_endpgm", ""},
      {"UnboundedSleepRequiresXcntWait", "gfx1250", kStore + "@ s_sleep 0x8000",
       "X-DEF: s_wait_xcnt 0x0"},
      {"TensorsNeverReplay", "gfx1250", "tensor_load_to_lds s[0:3], s[4:11] | s_mov_b32 s0, 0", ""},
      {"AsyncReplay", "gfx1250", kAsyncLoad + "@ v_mov_b32 v2, 0", "X-WAR?: s_wait_xcnt 0x0"},
      {"NormalModeInterlocks", "gfx1200", "v_mov_b32 v5, 0|" + kStore + "v_mov_b32 v5, 0", ""},
      {"ExpertModeVmemSourceIsLocked", "gfx1200",
       kEnableExpertMode + kStore + "ds_store_b32 v0, v0 |" + kOtherLoad + "@ v_mov_b32 v5, 0",
       "XP-VMVSRC: s_wait_alu depctr_vm_vsrc(1)"},
      {"ExpertModeCompletionUnlocksSource", "gfx1200",
       kEnableExpertMode + kStore + "s_wait_storecnt 0 | v_mov_b32 v5, 0", ""},
      {"ExpertModeOtherCompletionLeavesSourceLocked", "gfx1200",
       kEnableExpertMode + kStore + "ds_load_b32 v1, v0 | s_wait_dscnt 0 |@ v_mov_b32 v5, 0",
       "XP-VMVSRC: s_wait_alu depctr_vm_vsrc(0)"},
      {"ExpertModeValuResultIsPending", "gfx1200",
       kEnableExpertMode + "v_mov_b32 v5, 0 | v_sqrt_f32 v6, v5 | v_mov_b32 v7, v6 |@" + kStore,
       "XP-VAVDST: s_wait_alu depctr_va_vdst(1)"},
      {"ExpertModeValuResultIsOverwritten", "gfx1200",
       kEnableExpertMode +
           "v_sqrt_f32 v5, v6 | v_mov_b32 v5, 0 | v_mov_b32 v7, 0 | s_wait_alu depctr_va_vdst(1) "
           "|" +
           kStore,
       ""},
      {"ExpertModePrefetchIsCounted", "gfx1250",
       kEnableExpertMode +
           "global_store_b32 v[2:3], v5, off | global_prefetch_b8 v[2:3], off | s_wait_alu "
           "depctr_vm_vsrc(1) | global_load_b32 v5, v[2:3], off",
       ""},
      {"ExpertModeValuSourceIsLocked", "gfx1200", kEnableExpertMode + "v_mov_b32 v6, v1 |@" + kLoad,
       "XP-VAVDST: s_wait_alu depctr_va_vdst(0)"},
      {"ExpertModeEnds", "gfx1200",
       kEnableExpertMode + "s_setreg_imm32_b32 hwreg(26, 0, 2), 0 | v_mov_b32 v5, 0|" + kStore, ""},

      // Section 5.
      {"UseAtFunctionEntry", "gfx942", "f:" + kUse + "| s_waitcnt vmcnt(0) lgkmcnt(0) |" + kReturn,
       "ABI-ENTRY: s_waitcnt vmcnt(0) lgkmcnt(0)"},
      {"ResultAtReturn", "gfx942", kGfx9Entry + kGfx9Load + "@" + kReturn,
       "ABI-RET: s_waitcnt vmcnt(0)"},
      {"LdsStoreAtReturn", "gfx942", kGfx9Entry + "ds_write_b32 v0, v0 |@" + kReturn,
       "ABI-RET?: s_waitcnt lgkmcnt(0)"},
      {"StoreAtReturn", "gfx1030", kGfx9Entry + kGfx9Store + kReturn, ""},
      {"CallDrainsLoads", "gfx942", kGfx9Load + kCall + kUse, ""},
      {"CallReadsPendingTargetAddress", "gfx942", "s_load_dwordx2 s[4:5], s[0:1], 0 |@" + kCall,
       "HAZ-RAW: s_waitcnt lgkmcnt(0)"},
      {"CallDoesNotDrainAsyncLoads", "gfx1250",
       kGfx1250Entry + kAsyncLoad +
           "s_mov_b64 s[40:41], s[30:31] | s_swappc_b64 s[30:31], s[4:5] | v_readlane_b32 s30, v9, "
           "0 |@" +
           kReturn,
       "ABI-RET?: s_wait_asynccnt 0x0"},
      {"EndpgmRequiresNoWait", "gfx942", kGfx9Load + "ds_read_b32 v4, v0", ""},
      {"GsDone", "gfx900", kGfx9Store + "@ s_sendmsg sendmsg(MSG_GS_DONE, GS_OP_NOP)",
       "END-EARLY: s_waitcnt vmcnt(0)"},
      {"DeallocWithStore", "gfx1100", kStore + kLoad + kDeallocVgprs, ""},
      {"DeallocWithScratch", "gfx1100",
       "s_cbranch_scc0 a | scratch_store_b32 off, v1, s2 | a:" + kStore + "@" + kDeallocVgprs,
       "END-SCRATCH: s_waitcnt_vscnt null, 0x1"},
      {"DeallocAfterCall", "gfx1100", kCall + "@" + kDeallocVgprs,
       "END-SCRATCH: s_waitcnt_vscnt null, 0x0"},
      {"CodeAfterDealloc", "gfx1100", kDeallocVgprs + "|" + kUse, "END-DEALLOC: s_endpgm"},
      {"InvalidateIsALoad", "gfx1200", kLoad + "global_inv | global_wb|" + kUse,
       "HAZ-RAW: s_wait_loadcnt 0x1"},
      {"WriteBackIsAStore", "gfx1200",
       "scratch_store_b32 off, v1, s2 | global_wb | global_inv |@" + kDeallocVgprs,
       "END-SCRATCH: s_wait_storecnt 0x1"},
      {"L2WriteBackCounts", "gfx942", kGfx9Load + "buffer_wbl2 | buffer_inv sc1|" + kUse,
       "HAZ-RAW: s_waitcnt vmcnt(1)"},

      // Control flow.
      {"LongBranch", "gfx942",
       kGfx9Load +
           "s_getpc_b64 s[0:1] | .La: s_add_u32 s0, s0, .Lb-.La | s_addc_u32 s1, s1, 0 | "
           "s_setpc_b64 s[0:1] | s_waitcnt 0 | .Lb:" +
           kUse,
       "HAZ-RAW: s_waitcnt vmcnt(0)"},
      {"SubroutinePreservesCounterState", "gfx942",
       kGfx9Load + "s_call_b64 s[8:9], .Lf | s_call_b64 s[8:9], .Lf|" + kUse +
           "| s_endpgm | .Lf:" + kGfx9OtherLoad + "s_setpc_b64 s[8:9]",
       "HAZ-RAW: s_waitcnt vmcnt(2)"},
      {"InfeasiblePath", "gfx942",
       "s_cmp_eq_u32 s4, 1 | s_cbranch_scc1 a|" + kGfx9Load +
           "a: s_sub_u32 s5, s4, 1 | s_cmp_eq_u32 s5, 0 | s_cbranch_scc1 b | s_waitcnt vmcnt(0) | "
           "b:" +
           kUse,
       ""},
      {"FeasiblePath", "gfx942",
       "s_cmp_eq_u32 s4, 1 | s_cbranch_scc1 a|" + kGfx9Load +
           "a: s_cmp_le_u32 s4, 1 | s_cbranch_scc1 b | s_waitcnt vmcnt(0) | b:" + kUse,
       "HAZ-RAW: s_waitcnt vmcnt(0)"},
      {"LoopCounterDoesNotWrap", "gfx942",
       "s_mov_b32 s4, 0 | a: s_cmp_eq_u32 s4, 0 | s_cbranch_scc0 b|" + kUse +
           "| b: s_waitcnt vmcnt(0)|" + kGfx9Load + "s_add_u32 s4, s4, 1 | s_cbranch_vccz a",
       ""},
      {"EpilogueSelectedByTripCount", "gfx942",
       kUnrolledLoop + "s_and_b32 s6, s5, 1 | s_cmp_eq_u32 s6, 1 | s_cbranch_scc1 c|" + kUse +
           "| c:",
       "HAZ-RAW?: s_waitcnt vmcnt(0)"},
      {"EpilogueSelectedByUnrelatedValue", "gfx942",
       kUnrolledLoop + "s_and_b32 s6, s7, 1 | s_cmp_eq_u32 s6, 1 | s_cbranch_scc1 c|" + kUse +
           "| c:",
       "HAZ-RAW: s_waitcnt vmcnt(0)"},
      {"RepeatedComparison", "gfx942",
       "s_cmp_lt_i32 s4, s5 | s_cbranch_scc1 a|" + kGfx9Load +
           "a: s_cmp_ge_i32 s4, s5 | s_cbranch_scc0 b | s_waitcnt vmcnt(0) | b:" + kUse,
       ""},
      {"OperandChangedSinceComparison", "gfx942",
       "s_cmp_lt_i32 s4, s5 | s_cbranch_scc1 a|" + kGfx9Load +
           "a: s_not_b32 s5, s5 | s_cmp_ge_i32 s4, s5 | s_cbranch_scc0 b | s_waitcnt vmcnt(0) | "
           "b:" +
           kUse,
       "HAZ-RAW: s_waitcnt vmcnt(0)"},
  };
}

class ScoreboardRule : public testing::TestWithParam<RuleTestCase> {
 protected:
  // Formats the hazards of the first instruction that has any, with `wait` inserted at `@`.
  static std::string formatFirstHazard(const std::string& wait, Wait* needed = nullptr) {
    const RuleTestCase& test_case = GetParam();
    const auto [before, after] = llvm::StringRef(test_case.code).split('@');
    Function function =
        liftSnippet(test_case.gpu, (before + wait + "|" + after).str(), test_case.features);
    EXPECT_EQ(function.unchecked_reason, "");
    Scoreboard scoreboard;
    EXPECT_EQ(compareOracles(function, scoreboard).mismatch, "");
    const AnalysisResult analysis = analyzeFunction(function);
    const std::vector<Hazard>& hazards = analysis.hazards;
    if (hazards.empty()) return "";
    Hazard first_hazard = hazards.front();
    for (const Hazard& hazard : hazards) {
      if (hazard.consumer == first_hazard.consumer) first_hazard.needed.combineWith(hazard.needed);
    }
    EXPECT_EQ(findWitnessPath(*analysis.function, hazards.front()).back(), first_hazard.consumer);
    if (needed != nullptr) *needed = first_hazard.needed;
    return std::format(
        "{}{}: {}", getId(first_hazard.rule), first_hazard.dispute == Dispute::None ? "" : "?",
        summarizeHazards(*analysis.function, std::array<const Hazard*, 1>{&first_hazard},
                         &Instruction::line)
            .needed);
  }

  static std::string toSnippet(std::string suggested_fix) {
    std::ranges::replace(suggested_fix, ';', '|');
    return suggested_fix;
  }
};

TEST_P(ScoreboardRule, HoldsInBothDirections) {
  const llvm::StringRef expected = GetParam().expected;
  Wait needed;
  ASSERT_EQ(formatFirstHazard("", &needed), expected);
  if (expected.empty()) return;
  EXPECT_EQ(formatFirstHazard(toSnippet(expected.split(": ").second.str())), "");
  const Family& family = *getGpu(GetParam().gpu).family;
  for (const Counter counter : kCounters) {
    if (!needed.waitsOn(counter)) continue;
    Wait weaker;
    for (const Counter other : kCounters)
      weaker.tightenBound(other, needed[other] + (other == counter ? 1 : 0));
    EXPECT_NE(formatFirstHazard(toSnippet(toAssembly(family, weaker))), "") << toString(weaker);
  }
}

INSTANTIATE_TEST_SUITE_P(, ScoreboardRule, testing::ValuesIn(listRuleTestCases()),
                         [](const auto& info) { return info.param.name; });

TEST(Scoreboard, MarksUnanalyzableCodeUnchecked) {
  EXPECT_THAT(liftSnippet("gfx942", "s_setpc_b64 s[4:5]").unchecked_reason,
              testing::HasSubstr("cannot be told"));
  EXPECT_THAT(liftSnippet("gfx942", ".long 0xffffffff").unchecked_reason,
              testing::HasSubstr("cannot decode"));
  EXPECT_THAT(liftSnippet("gfx942", "s_cbranch_scc0 .LBB0_7").unchecked_reason,
              testing::HasSubstr(".LBB0_7, which is not defined"));
  EXPECT_THAT(liftSnippet("gfx1030", "s_waitcnt_vmcnt s4, 0").unchecked_reason,
              testing::HasSubstr("no rule"));
  EXPECT_THAT(liftSnippet("gfx1250", "s_cbranch_scc0 a | s_set_vgpr_msb 1 | a: v_mov_b32 v0, v1")
                  .unchecked_reason,
              testing::HasSubstr("bank"));
}

}  // namespace
}  // namespace waitfuzz
