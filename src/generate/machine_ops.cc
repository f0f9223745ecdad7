#include "src/generate/machine_ops.h"

#include <array>
#include <deque>
#include <string>
#include <vector>

namespace waitfuzz {
namespace {

using enum MemoryOperandSpace;

constexpr int32_t kAtomicReturnBit =
    1;  // The cache policy bit that makes an atomic return its old value.

// One channel of a two-dimensional image.
constexpr Immediates kImage2dImmediates = {.first = 1, .second = 1};
constexpr Immediates makeExportImmediates(int32_t target) { return {.last = 15, .first = target}; }

struct OpcodeRow {
  OpcodeGroup group;
  OpcodeChoice choice;
};

constexpr OpcodeRow kOpcodeRows[] = {
    {OpcodeGroup::Alu, {"V_MOV_B32_e32"}},
    {OpcodeGroup::Alu, {"V_ADD_F32_e32"}},
    {OpcodeGroup::Alu, {"V_FMA_F32_e64"}},
    {OpcodeGroup::Alu, {"V_RCP_F32_e32"}},
    {OpcodeGroup::Alu, {"V_FMA_F64_e64"}},
    {OpcodeGroup::Alu, {"V_CMP_EQ_U32_e32"}},
    {OpcodeGroup::Alu, {"V_READFIRSTLANE_B32"}},
    {OpcodeGroup::Alu, {"S_MOV_B32"}},
    {OpcodeGroup::Alu, {"S_MOV_B64"}},
    {OpcodeGroup::Alu, {"S_ADD_U32"}},
    {OpcodeGroup::Alu, {"S_CMP_EQ_U32"}},
    {OpcodeGroup::Alu, {"S_CSELECT_B32"}},
    {OpcodeGroup::Alu, {"S_AND_SAVEEXEC_B64"}},
    {OpcodeGroup::Alu, {"V_FMAC_F32_e32", Unspecified, kBackOffBarrier}},
    {OpcodeGroup::Alu, {"V_MOV_B16_t16_e32", Unspecified, kTrue16}},
    {OpcodeGroup::Alu, {"V_ACCVGPR_READ_B32_e64", Unspecified, kAgprMemory}},
    {OpcodeGroup::Alu, {"V_DOT4_U32_U8", Unspecified, kExpertMode}},
    {OpcodeGroup::Alu, {"V_CVT_F64_I32_e32"}},
    {OpcodeGroup::Alu, {"V_ADD_F64_pseudo_e64", Unspecified, kExpertMode}},
    {OpcodeGroup::Alu, {"V_FMAC_F64_e64", Unspecified, kVgprBanks}},
    {OpcodeGroup::Alu, {"V_RCP_F64_e32"}},
    {OpcodeGroup::Alu, {"V_CMPX_EQ_U32_e32", Unspecified, 0, kWave32}},
    {OpcodeGroup::Alu, {"V_CMPX_EQ_U32_nosdst_e32", Unspecified, kWave32}},
    {OpcodeGroup::Alu, {"V_SWAP_B32", Unspecified, kGlobal}},
    {OpcodeGroup::Alu, {"V_WRITELANE_B32", Unspecified, kWave32}},
    {OpcodeGroup::Alu, {"V_S_RCP_F32_e64", Unspecified, kExpertMode}},
    {OpcodeGroup::Alu, {"V_WMMA_F32_16X16X32_F16_w32_twoaddr", Unspecified, kAsync}},
    {OpcodeGroup::Alu, {"SCHED_BARRIER"}},

    {OpcodeGroup::Scalar, {"S_LOAD_DWORD_IMM", Constant}},
    {OpcodeGroup::Scalar, {"S_LOAD_DWORDX2_IMM", Constant}},
    {OpcodeGroup::Scalar, {"S_LOAD_DWORDX4_IMM", Constant}},
    {OpcodeGroup::Scalar, {"S_LOAD_DWORDX8_IMM", Constant}},
    {OpcodeGroup::Scalar, {"S_LOAD_DWORD_SGPR", Global}},
    {OpcodeGroup::Scalar, {"S_BUFFER_LOAD_DWORD_IMM", Constant}},
    {OpcodeGroup::Scalar, {"S_MEMTIME", Unspecified, kScalarClock}},
    {OpcodeGroup::Scalar, {"S_DCACHE_INV"}},
    {OpcodeGroup::Scalar, {"S_PREFETCH_DATA", Constant, kExpertMode}},
    {OpcodeGroup::Scalar, {"S_MEMREALTIME", Unspecified, kScalarClock, kVcczBug}},
    {OpcodeGroup::Scalar, {"S_STORE_DWORD_IMM", Global, kScalarClock, kVcczBug | kLateWriteBack}},
    {OpcodeGroup::Scalar, {"S_DCACHE_WB", Unspecified, kScalarClock, kVcczBug | kLateWriteBack}},
    {OpcodeGroup::Scalar,
     {"S_ATOMIC_ADD_IMM_RTN", Global, kScalarClock | kGlobal, kLateWriteBack, {kAtomicReturnBit}}},

    {OpcodeGroup::Global, {"GLOBAL_LOAD_DWORD", Global, kGlobal}},
    {OpcodeGroup::Global, {"GLOBAL_LOAD_DWORDX2", Global, kGlobal}},
    {OpcodeGroup::Global, {"GLOBAL_LOAD_DWORDX4_SADDR", Global, kGlobal}},
    {OpcodeGroup::Global, {"GLOBAL_LOAD_UBYTE_SADDR", Global, kGlobal}},
    {OpcodeGroup::Global, {"GLOBAL_STORE_DWORD", Global, kGlobal}},
    {OpcodeGroup::Global, {"GLOBAL_STORE_DWORDX4_SADDR", Global, kGlobal}},
    {OpcodeGroup::Global, {"GLOBAL_ATOMIC_ADD", Global, kGlobal}},
    {OpcodeGroup::Global, {"GLOBAL_ATOMIC_ADD_RTN", Global, kGlobal, 0, {kAtomicReturnBit}}},
    {OpcodeGroup::Global, {"GLOBAL_INV", Unspecified, kCountedCacheOps}},
    {OpcodeGroup::Global, {"GLOBAL_WB", Unspecified, kCountedCacheOps}},
    {OpcodeGroup::Global, {"GLOBAL_LOAD_SHORT_D16", Global, kD16}},
    {OpcodeGroup::Global, {"GLOBAL_LOAD_SHORT_D16_HI", Global, kD16}},
    {OpcodeGroup::Global, {"GLOBAL_LOAD_SHORT_D16_t16", Global, kTrue16}},
    {OpcodeGroup::Global, {"GLOBAL_STORE_SHORT_t16", Global, kTrue16}},
    {OpcodeGroup::Global, {"GLOBAL_PREFETCH_B8", Global, kAsync}},
    {OpcodeGroup::Global, {"CLUSTER_LOAD_B32", Global, kAsync}},
    {OpcodeGroup::Global, {"GLOBAL_WBINV", Unspecified, kCountedCacheOps}},
    {OpcodeGroup::Global, {"GLOBAL_LOAD_BLOCK", Global, kVbuffer}},
    {OpcodeGroup::Global, {"GLOBAL_LOAD_MONITOR_B32", Global, kAsync}},

    {OpcodeGroup::Flat, {"FLAT_LOAD_DWORD", Generic, kFlat}},
    {OpcodeGroup::Flat, {"FLAT_LOAD_DWORDX2", Generic, kFlat}},
    {OpcodeGroup::Flat, {"FLAT_LOAD_DWORD", Global, kFlat}},
    {OpcodeGroup::Flat, {"FLAT_LOAD_DWORD", Lds, kFlat}},
    {OpcodeGroup::Flat, {"FLAT_LOAD_DWORD", Private, kFlat}},
    {OpcodeGroup::Flat, {"FLAT_STORE_DWORD", Generic, kFlat}},
    {OpcodeGroup::Flat, {"FLAT_STORE_DWORDX2", Global, kFlat}},
    {OpcodeGroup::Flat, {"FLAT_STORE_DWORD", Lds, kFlat}},
    {OpcodeGroup::Flat, {"FLAT_ATOMIC_ADD", Generic, kFlat}},
    {OpcodeGroup::Flat, {"FLAT_ATOMIC_ADD_RTN", Generic, kFlat, 0, {kAtomicReturnBit}}},
    {OpcodeGroup::Flat, {"FLAT_LOAD_DWORD_SADDR", Generic, kAsync}},
    {OpcodeGroup::Flat, {"FLAT_PREFETCH_B8", Global, kAsync}},

    {OpcodeGroup::Buffer, {"BUFFER_LOAD_DWORD_OFFEN", Global, 0, kVbuffer}},
    {OpcodeGroup::Buffer, {"BUFFER_LOAD_DWORDX4_OFFSET", Private, 0, kVbuffer}},
    {OpcodeGroup::Buffer, {"BUFFER_STORE_DWORD_OFFEN", Global, 0, kVbuffer}},
    {OpcodeGroup::Buffer, {"BUFFER_STORE_DWORDX2_OFFSET", Private, 0, kVbuffer}},
    {OpcodeGroup::Buffer, {"BUFFER_ATOMIC_ADD_OFFEN", Global, 0, kVbuffer}},
    {OpcodeGroup::Buffer, {"BUFFER_ATOMIC_ADD_OFFEN_RTN", Global, 0, kVbuffer, {kAtomicReturnBit}}},
    {OpcodeGroup::Buffer, {"BUFFER_LOAD_DWORD_VBUFFER_OFFEN", Global, kVbuffer}},
    {OpcodeGroup::Buffer, {"BUFFER_LOAD_DWORDX4_VBUFFER_OFFSET", Private, kVbuffer}},
    {OpcodeGroup::Buffer, {"BUFFER_STORE_DWORD_VBUFFER_OFFEN", Global, kVbuffer}},
    {OpcodeGroup::Buffer, {"BUFFER_STORE_DWORDX2_VBUFFER_OFFSET", Private, kVbuffer}},
    {OpcodeGroup::Buffer, {"BUFFER_ATOMIC_ADD_VBUFFER_OFFEN", Global, kVbuffer}},
    {OpcodeGroup::Buffer,
     {"BUFFER_ATOMIC_ADD_VBUFFER_OFFEN_RTN", Global, kVbuffer, 0, {kAtomicReturnBit}}},

    {OpcodeGroup::Buffer, {"BUFFER_WBINVL1", Unspecified, 0, kWave32 | kAgprMemory}},
    {OpcodeGroup::Buffer, {"BUFFER_GL0_INV", Unspecified, kSampleOrderMode}},
    {OpcodeGroup::Buffer, {"BUFFER_WBL2", Unspecified, kWriteBackL2}},
    {OpcodeGroup::Buffer, {"BUFFER_INV", Unspecified, kWriteBackL2, kImages}},
    {OpcodeGroup::Buffer, {"BUFFER_INVL2", Unspecified, kWriteBackL2 | kImages}},
    {OpcodeGroup::Buffer, {"BUFFER_GL1_INV", Unspecified, kSampleOrderMode}},
    {OpcodeGroup::Buffer, {"BUFFER_WBINVL1_VOL", Unspecified, kFlat, kWave32 | kAgprMemory}},
    {OpcodeGroup::Buffer, {"TBUFFER_LOAD_FORMAT_X_OFFEN", Global, 0, kVbuffer}},
    {OpcodeGroup::Buffer, {"TBUFFER_STORE_FORMAT_X_OFFEN", Global, 0, kVbuffer}},
    {OpcodeGroup::Buffer, {"BUFFER_LOAD_SHORT_D16_OFFEN", Global, kD16, kVbuffer}},

    {OpcodeGroup::Scratch, {"SCRATCH_LOAD_DWORD", Private, kGlobal}},
    {OpcodeGroup::Scratch, {"SCRATCH_LOAD_DWORDX2_SADDR", Private, kGlobal}},
    {OpcodeGroup::Scratch, {"SCRATCH_STORE_DWORD", Private, kGlobal}},
    {OpcodeGroup::Scratch, {"SCRATCH_STORE_DWORD_SADDR", Private, kGlobal}},

    {OpcodeGroup::Lds, {"DS_READ_B32", Lds, kLdsNeedsM0}},
    {OpcodeGroup::Lds, {"DS_READ_B64", Lds, kLdsNeedsM0}},
    {OpcodeGroup::Lds, {"DS_READ2_B64", Lds, kLdsNeedsM0}},
    {OpcodeGroup::Lds, {"DS_WRITE_B32", Lds, kLdsNeedsM0}},
    {OpcodeGroup::Lds, {"DS_WRITE2_B32", Lds, kLdsNeedsM0}},
    {OpcodeGroup::Lds, {"DS_ADD_RTN_U32", Lds, kLdsNeedsM0}},
    {OpcodeGroup::Lds, {"DS_READ_B32_gfx9", Lds, 0, kLdsNeedsM0}},
    {OpcodeGroup::Lds, {"DS_READ_B64_gfx9", Lds, 0, kLdsNeedsM0}},
    {OpcodeGroup::Lds, {"DS_READ_B128_gfx9", Lds, 0, kLdsNeedsM0}},
    {OpcodeGroup::Lds, {"DS_WRITE_B32_gfx9", Lds, 0, kLdsNeedsM0}},
    {OpcodeGroup::Lds, {"DS_WRITE2_B32_gfx9", Lds, 0, kLdsNeedsM0}},
    {OpcodeGroup::Lds, {"DS_ADD_RTN_U32_gfx9", Lds, 0, kLdsNeedsM0}},
    {OpcodeGroup::Lds, {"DS_BPERMUTE_B32", Unspecified, 0, kLdsNeedsM0}},
    {OpcodeGroup::Lds, {"DS_SWIZZLE_B32"}},
    {OpcodeGroup::Lds, {"DS_READ_U16_D16_HI", Lds, kD16}},
    {OpcodeGroup::Lds, {"DS_READ_U16_t16", Lds, kTrue16}},
    {OpcodeGroup::Lds, {"DS_APPEND", Lds}},
    {OpcodeGroup::Lds, {"DS_BVH_STACK_RTN_B32", Unspecified, kLdsDirect}},
    {OpcodeGroup::Lds, {"DS_LOAD_TR8_B64", Lds, kAsync}},
    {OpcodeGroup::Lds, {"DS_ATOMIC_BARRIER_ARRIVE_RTN_B64", Lds, kAsync}},

    {OpcodeGroup::Dma, {"GLOBAL_LOAD_LDS_DWORD", GlobalToLds, kLdsDma}},
    {OpcodeGroup::Dma, {"GLOBAL_LOAD_LDS_DWORD_SADDR", GlobalToLds, kLdsDma}},
    {OpcodeGroup::Dma, {"SCRATCH_LOAD_LDS_DWORD", Unspecified, kLdsDma}},
    {OpcodeGroup::Dma, {"BUFFER_LOAD_DWORD_LDS_OFFEN", GlobalToLds, kLdsDma}},
    {OpcodeGroup::Dma, {"GLOBAL_LOAD_ASYNC_TO_LDS_B32", GlobalToLds, kAsync}},
    {OpcodeGroup::Dma, {"GLOBAL_STORE_ASYNC_FROM_LDS_B32", Unspecified, kAsync}},
    {OpcodeGroup::Dma, {"TENSOR_LOAD_TO_LDS_D2", Unspecified, kAsync}},
    {OpcodeGroup::Dma, {"TENSOR_STORE_FROM_LDS_D2", Unspecified, kAsync}},
    {OpcodeGroup::Dma, {"CLUSTER_LOAD_ASYNC_TO_LDS_B32", GlobalToLds, kAsync}},
    {OpcodeGroup::Dma, {"DS_ATOMIC_ASYNC_BARRIER_ARRIVE_B64", Unspecified, kAsync}},

    {OpcodeGroup::Barrier, {"S_BARRIER", Unspecified, 0, kSplitBarrier}},
    {OpcodeGroup::Barrier, {"S_BARRIER_SIGNAL_IMM", Unspecified, kSplitBarrier, 0, {-1}}},
    {OpcodeGroup::Barrier, {"S_BARRIER_SIGNAL_ISFIRST_IMM", Unspecified, kSplitBarrier, 0, {-1}}},
    {OpcodeGroup::Barrier, {"S_BARRIER_WAIT", Unspecified, kSplitBarrier, 0, {-1}}},
    {OpcodeGroup::Barrier, {"S_GET_BARRIER_STATE_IMM", Unspecified, kSplitBarrier, 0, {-1}}},
    {OpcodeGroup::Barrier, {"S_BARRIER_LEAVE", Unspecified, kNamedBarrier}},
    {OpcodeGroup::Barrier, {"S_BARRIER_WAIT", Unspecified, kClusterBarrier, 0, {-3}}},
    {OpcodeGroup::Barrier, {"S_BARRIER_SIGNAL_ISFIRST_M0", Unspecified, kNamedBarrier}},
    {OpcodeGroup::Barrier, {"S_GET_BARRIER_STATE_M0", Unspecified, kNamedBarrier}},

    {OpcodeGroup::Image, {"IMAGE_LOAD_V1_V2", Global, kImages, 0, kImage2dImmediates}},
    {OpcodeGroup::Image, {"IMAGE_SAMPLE_V1_V2", Global, kImages, 0, kImage2dImmediates}},
    {OpcodeGroup::Image,
     {"IMAGE_SAMPLE_LZ_V1_V2", Global, kExportInstructions, 0, kImage2dImmediates}},
    {OpcodeGroup::Image,
     {"IMAGE_SAMPLE_C_LZ_V1_V3", Global, kExportInstructions, 0, kImage2dImmediates}},
    {OpcodeGroup::Image,
     {"IMAGE_GATHER4_LZ_V4_V2", Global, kExportInstructions, 0, kImage2dImmediates}},
    {OpcodeGroup::Image, {"IMAGE_STORE_V1_V2", Global, kImages, 0, kImage2dImmediates}},
    {OpcodeGroup::Image,
     {"IMAGE_GET_LOD_V1_V2", Global, kExportInstructions, 0, kImage2dImmediates}},
    {OpcodeGroup::Image,
     {"IMAGE_GET_RESINFO_V1_V1", Global, kExportInstructions, 0, kImage2dImmediates}},
    {OpcodeGroup::Image,
     {"IMAGE_ATOMIC_ADD_V1_V2", Global, kImages | kWave32, 0, kImage2dImmediates}},
    {OpcodeGroup::Image,
     {"IMAGE_MSAA_LOAD_V4_V3", Global, kLdsDirect, 0, {.first = 1, .second = 6}}},
    {OpcodeGroup::Image, {"IMAGE_BVH_INTERSECT_RAY_sa", Global, kRayTracing, kVbuffer}},
    {OpcodeGroup::Image, {"IMAGE_BVH_INTERSECT_RAY", Global, kRayTracing | kVbuffer}},

    {OpcodeGroup::Export, {"EXP", Unspecified, kExportInstructions, 0, makeExportImmediates(0)}},
    {OpcodeGroup::Export,
     {"EXP_DONE", Unspecified, kExportInstructions, 0, makeExportImmediates(8)}},
    {OpcodeGroup::Export, {"EXP", Unspecified, kExportInstructions, 0, makeExportImmediates(12)}},
    {OpcodeGroup::Export,
     {"EXP", Unspecified, kExportInstructions, kLdsDirect, makeExportImmediates(32)}},
    {OpcodeGroup::Export,
     {"EXP", Unspecified, kExportInstructions | kWave32, 0, makeExportImmediates(20)}},
    {OpcodeGroup::Export, {"EXP", Unspecified, kLdsDirect, 0, makeExportImmediates(21)}},
    {OpcodeGroup::Export, {"LDS_PARAM_LOAD", Unspecified, kLdsDirect, kVbuffer, {15}}},
    {OpcodeGroup::Export, {"DS_PARAM_LOAD", Unspecified, kLdsDirect | kVbuffer, 0, {1}}},
    {OpcodeGroup::Export, {"LDS_DIRECT_LOAD", Unspecified, kLdsDirect, kVbuffer, {15}}},
    {OpcodeGroup::Export, {"V_INTERP_P1_F32", Unspecified, kExportInstructions, kLdsDirect}},
    {OpcodeGroup::Export,
     {"V_INTERP_P10_F32_inreg", Unspecified, kLdsDirect, 0, {OpcodeChoice::kAnyCount}}},

    // From gfx10, only the _gfx9 forms have an encoding.
    {OpcodeGroup::Gds, {"DS_READ_B32", Unspecified, kGds, kWave32, {1}}},
    {OpcodeGroup::Gds, {"DS_READ_B32_gfx9", Unspecified, kGds | kWave32, 0, {1}}},
    {OpcodeGroup::Gds, {"DS_WRITE_B32", Unspecified, kGds, kWave32, {1}}},
    {OpcodeGroup::Gds, {"DS_WRITE_B32_gfx9", Unspecified, kGds | kWave32, 0, {1}}},
    {OpcodeGroup::Gds, {"DS_ADD_RTN_U32", Unspecified, kGds, kWave32, {1}}},
    {OpcodeGroup::Gds, {"DS_ADD_RTN_U32_gfx9", Unspecified, kGds | kWave32, 0, {1}}},
    {OpcodeGroup::Gds, {"DS_GWS_INIT", Unspecified, kGds}},
    {OpcodeGroup::Gds, {"DS_GWS_SEMA_V", Unspecified, kGds}},
    {OpcodeGroup::Gds, {"DS_WRITE2_B32", Unspecified, kGds, kWave32, {1}}},
    {OpcodeGroup::Gds, {"DS_WRITE2_B32_gfx9", Unspecified, kGds | kWave32, 0, {1}}},
    {OpcodeGroup::Gds, {"DS_CONSUME", Unspecified, kGds, 0, {1}}},
    {OpcodeGroup::Gds, {"DS_ORDERED_COUNT", Unspecified, kGds}},
    {OpcodeGroup::Gds, {"DS_ADD_GS_REG_RTN", Unspecified, kGds | kLdsDirect}},

    {OpcodeGroup::Message, {"S_SENDMSG", Unspecified, 0, 0, {1}}},
    {OpcodeGroup::Message, {"S_SENDMSGHALT", Unspecified, 0, 0, {1}}},
    {OpcodeGroup::Message,
     {"S_SENDMSG", Unspecified, kExportInstructions, kDeallocMessage, {3}}},  // GS_DONE
    {OpcodeGroup::Message, {"S_SENDMSG_RTN_B32", Unspecified, kDeallocMessage, 0, {128}}},
    {OpcodeGroup::Message, {"S_SENDMSG_RTN_B64", Unspecified, kDeallocMessage, 0, {131}}},

    {OpcodeGroup::Call, {"SI_CALL"}},
    {OpcodeGroup::Call, {"INLINEASM"}},
};

// Each encoding of an image instruction has a separate opcode.
std::string_view getImageOpcode(const Family& family, std::string_view stem) {
  static std::deque<std::string> names;
  std::string_view suffix = family.hasAllFeatures(kAgprMemory) ? "_gfx90a" : "";
  if (family.hasAllFeatures(kWave32))
    suffix = family.hasAllFeatures(kVbuffer)
                 ? "_gfx12"
                 : (family.hasAllFeatures(kTrue16) ? "_gfx11" : "_gfx10");
  return names.emplace_back(std::string(stem).append(suffix));
}

using ChoicesByGroup = std::array<std::vector<OpcodeChoice>, toIndex(OpcodeGroup::Branch) + 1>;

std::vector<ChoicesByGroup> buildFamilyTables() {
  std::vector<ChoicesByGroup> family_tables;
  for (const Family& family : getFamilies()) {
    ChoicesByGroup& groups = family_tables.emplace_back();
    for (auto [group, choice] : kOpcodeRows) {
      if (!family.hasAllFeatures(choice.required_features) ||
          family.hasAnyFeature(choice.excluded_features))
        continue;
      if (group == OpcodeGroup::Image) choice.opcode = getImageOpcode(family, choice.opcode);
      groups[toIndex(group)].push_back(choice);
    }
  }
  return family_tables;
}

}  // namespace

std::span<const OpcodeChoice> getOpcodeChoices(const Family& family, OpcodeGroup group) {
  static const std::vector<ChoicesByGroup> family_tables = buildFamilyTables();
  return family_tables[&family - getFamilies().data()][toIndex(group)];
}

}  // namespace waitfuzz
