#include "src/lift/opcodes.h"

#include <memory>
#include <optional>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

#include "src/lift/mc.h"
#include "src/lift/operands.h"

namespace waitfuzz {
namespace {

struct OpcodePattern {
  std::string_view prefix;
  std::string_view infix;
  std::optional<Kind> kind;  // std::nullopt if the oracles have no rule.
  std::string_view class_name;
  uint32_t flags = 0;
  OperandLayout layout = OperandLayout::Plain;
};

// The namespace limits the scope of the enumerators, one of which has the name of the type Wait.
namespace opcode_table {

using enum Kind;

constexpr uint32_t kSegment = kSegmentEncoded;
constexpr uint32_t kGws = kAlwaysGds | kWaveSync;

// The first matching row applies. An atomic is listed as a store; one with a result is a load.
constexpr OpcodePattern kOpcodePatterns[] = {
    {"V_ILLEGAL", "", End, "end"},
    {"V_WMMA_LD_SCALE", "", Valu, "valu"},
    {"V_WMMA", "X4_F32", Valu, "valu", 0,
     OperandLayout::Valu},  // The others run in the matrix unit.
    {"V_WMMA", "", ValuMatrix, "valu-matrix", 0, OperandLayout::Valu},
    {"V_SWMMAC", "", ValuMatrix, "valu-matrix", 0, OperandLayout::Valu},
    {"V_", "MFMA", ValuMatrix, "valu-matrix", 0, OperandLayout::Valu},
    {"V_DOT", "", ValuMatrix, "valu-matrix", 0, OperandLayout::Valu},
    {"V_", "", Valu, "valu", 0, OperandLayout::Valu},

    {"S_WAITCNT_lds_direct", "", std::nullopt},
    {"S_WAIT_EVENT", "", Other, "salu"},
    {"S_WAIT", "", Wait, "wait"},
    {"S_NOP", "", Nop, "nop"},
    {"S_DELAY_ALU", "", Nop, "nop"},
    {"S_CLAUSE", "", Nop, "nop"},
    {"S_ENDPGM", "", End, "end", kDrainsX},
    {"S_CODE_END", "", End, "end"},
    {"S_RFE", "", End, "end"},
    {"S_SLEEP_VAR", "", Salu, "salu"},
    {"S_SLEEP", "", Sleep, "sleep"},
    {"S_TRAP", "", Other, "trap", kDrainsX},
    {"S_WAKEUP_BARRIER", "", BarrierWakeup, "barrier-wakeup"},
    {"S_WAKEUP", "", Other, "salu"},

    {"S_CBRANCH", "_FORK", std::nullopt},
    {"S_CBRANCH_JOIN", "", std::nullopt},
    {"S_CBRANCH_VCC", "", Branch, "branch", kDrainsX | kReadsVccz},
    {"S_CBRANCH_SCC0", "", Branch, "branch", kDrainsX | kBranchesUnlessScc},
    {"S_CBRANCH_SCC1", "", Branch, "branch", kDrainsX | kBranchesIfScc},
    {"S_CBRANCH", "", Branch, "branch", kDrainsX},
    {"S_BRANCH", "", Branch, "branch", kDrainsX},
    {"S_SUBVECTOR_LOOP", "", Branch, "branch"},
    {"S_SETPC_B64_return", "", Return, "return", kDrainsX},
    {"S_SETPC", "", Branch, "long-branch", kDrainsX},
    {"S_ADD_PC", "", Branch, "long-branch", kDrainsX},
    {"S_SWAPPC", "", Call, "call", kDrainsX},
    {"S_CALL", "", Call, "call", kDrainsX},
    {"SI_CALL", "", Call, "call", kDrainsX},
    {"SI_TCRETURN", "", End, "tail-call", kDrainsX},
    {"SI_RETURN", "", Return, "return", kDrainsX},

    {"S_", "PREFETCH_", ScalarPrefetch, "scalar-prefetch", kNeedsXZero},
    {"S_LOAD_", "", Scalar, "scalar-load"},
    {"S_", "_LOAD_", Scalar, "scalar-load"},
    {"S_", "STORE_", Scalar, "scalar-store"},
    {"S_", "ATOMIC_", Scalar, "scalar-atomic"},
    {"S_MEM", "TIME", Scalar, "scalar-clock"},
    {"S_GET_WAVEID", "", Scalar, "scalar-clock"},
    {"S_DCACHE", "", Scalar, "scalar-cache", kCacheOp},
    {"S_GL1_INV", "", Scalar, "scalar-cache", kCacheOp},
    {"S_ATC_PROBE", "", Scalar, "scalar-cache", kCacheOp},
    {"S_SENDMSG_RTN", "", MessageReply, "message-reply", kDrainsX},
    {"S_SENDMSG", "", Message, "message", kDrainsX, OperandLayout::Message},

    {"S_BARRIER_SIGNAL_ISFIRST", "", BarrierSignalIsFirst, "barrier-isfirst", kDrainsX},
    {"S_BARRIER_SIGNAL", "", BarrierSignal, "barrier-signal", kDrainsX},
    {"S_BARRIER_WAIT", "", BarrierWait, "barrier-wait", kDrainsX},
    {"S_BARRIER_INIT", "", BarrierInit, "barrier-init"},
    {"S_BARRIER_JOIN", "", BarrierJoin, "barrier-join"},
    {"S_BARRIER_LEAVE", "", BarrierLeave, "barrier-leave"},
    {"S_BARRIER", "", Barrier, "barrier"},
    {"S_GET_BARRIER_STATE", "", BarrierState, "barrier-state"},

    {"S_SET_VGPR_MSB", "", Other, "set-mode", kSetsBanks | kDrainsX},
    {"S_SET_GPR_IDX_IDX", "", Salu, "salu"},
    {"S_SET_GPR_IDX", "", Salu, "set-mode", kSetsIndexing},
    {"S_SETREG", "", Salu, "set-mode", kDrainsX, OperandLayout::SetRegister},
    {"S_GETREG", "", Salu, "salu", kDrainsX},
    {"S_ALLOC_VGPR", "", Salu, "salu", kAllocatesVgprs},
    {"S_", "", Salu, "salu"},

    {"DS_NOP", "", Nop, "nop"},
    {"DS_GWS", "", Gds, "wave-sync", kGws, OperandLayout::Ds},
    {"DS_ORDERED", "", Gds, "wave-sync", kGws, OperandLayout::Ds},
    {"DS_", "_GS_REG", Gds, "gds", kAlwaysGds, OperandLayout::Ds},
    {"DS_PARAM", "", LdsDirect, "lds-direct", 0, OperandLayout::Direct},
    {"DS_DIRECT", "", LdsDirect, "lds-direct", 0, OperandLayout::Direct},
    {"LDS_", "_LOAD", LdsDirect, "lds-direct", 0, OperandLayout::Direct},
    {"DS_ATOMIC_ASYNC", "", AsyncLoad, "async-arrive", kAsyncArrive, OperandLayout::Ds},
    {"DS_", "", Lds, "lds", 0, OperandLayout::Ds},
    {"EXP", "", ExportColor, "export", 0, OperandLayout::Export},

    {"", "_LOAD_ASYNC_TO_LDS", AsyncLoad, "async-load", kSegment, OperandLayout::Flat},
    {"GLOBAL_STORE_ASYNC_FROM_LDS", "", AsyncStore, "async-store", kSegment, OperandLayout::Flat},
    {"TENSOR_", "", Tensor, "tensor"},
    {"GLOBAL_LOAD_LDS", "", LdsDma, "flat-encoded-dma", kSegment, OperandLayout::Flat},
    {"SCRATCH_LOAD_LDS", "", LdsDma, "flat-encoded-dma", kSegment, OperandLayout::Flat},
    {"BUFFER_LOAD_", "_LDS", LdsDma, "buffer-dma", 0, OperandLayout::Buffer},
    {"", "_PREFETCH_B8", VmemPrefetch, "prefetch", kSegment, OperandLayout::Flat},

    {"GLOBAL_INV", "", VmemLoad, "global-inv", kCacheOp | kSegment},
    {"GLOBAL_WB", "", VmemStore, "global-wb", kCacheOp | kSegment},
    {"BUFFER_WBL2", "", VmemLoad, "buffer-wbl2", kCacheOp},
    {"BUFFER_WBINVL1", "", Other, "l1-inv", kCacheOp},
    {"BUFFER_INVL2", "", Other, "l2-inv", kCacheOp},
    {"BUFFER_INV", "", Other, "buffer-inv", kCacheOp},
    {"BUFFER_GL0_INV", "", Other, "gl0-inv", kCacheOp},
    {"BUFFER_GL1_INV", "", Other, "gl1-inv", kCacheOp},

    {"GLOBAL_LOAD_", "", VmemLoad, "global-load", kSegment, OperandLayout::Flat},
    {"CLUSTER_LOAD_", "", VmemLoad, "global-load", kSegment, OperandLayout::Flat},
    {"GLOBAL_STORE_", "", VmemStore, "global-store", kSegment, OperandLayout::Flat},
    {"GLOBAL_ATOMIC_", "", VmemStore, "global-atomic", kSegment | kAtomic | kNeedsXZero,
     OperandLayout::Flat},
    {"SCRATCH_LOAD_", "", VmemLoad, "scratch-load", kSegment, OperandLayout::Flat},
    {"SCRATCH_STORE_", "", VmemStore, "scratch-store", kSegment | kScratchStore,
     OperandLayout::Flat},
    {"", "BUFFER_LOAD_", VmemLoad, "buffer-load", 0, OperandLayout::Buffer},
    {"", "BUFFER_STORE_", VmemStore, "buffer-store", 0, OperandLayout::Buffer},
    {"BUFFER_ATOMIC_", "", VmemStore, "buffer-atomic", kAtomic | kNeedsXZero,
     OperandLayout::Buffer},
    {"FLAT_LOAD_", "", FlatLoad, "flat-load", kFlatEncoded, OperandLayout::Flat},
    {"FLAT_STORE_", "", FlatStore, "flat-store", kFlatEncoded, OperandLayout::Flat},
    {"FLAT_ATOMIC_", "", FlatStore, "flat-atomic", kFlatEncoded | kAtomic | kNeedsXZero,
     OperandLayout::Flat},

    {"IMAGE_SAMPLE_V", "", Sample, "sample", kPointSample, OperandLayout::Buffer},
    {"IMAGE_SAMPLE_L_V", "", Sample, "sample", kPointSample, OperandLayout::Buffer},
    {"IMAGE_SAMPLE_LZ_V", "", Sample, "sample", kPointSample, OperandLayout::Buffer},
    {"IMAGE_SAMPLE", "", Sample, "sample", 0, OperandLayout::Buffer},
    {"IMAGE_GATHER", "", Sample, "sample", 0, OperandLayout::Buffer},
    {"IMAGE_GET_LOD", "", Sample, "sample", 0, OperandLayout::Buffer},
    {"IMAGE_MSAA_LOAD", "", Sample, "msaa-load", 0, OperandLayout::Buffer},
    {"IMAGE_BVH", "", Bvh, "bvh", 0, OperandLayout::Buffer},
    {"IMAGE_LOAD", "", VmemLoad, "image-load", 0, OperandLayout::Buffer},
    {"IMAGE_GET_RESINFO", "", VmemLoad, "image-load", 0, OperandLayout::Buffer},
    {"IMAGE_STORE", "", VmemStore, "image-store", 0, OperandLayout::Buffer},
    {"IMAGE_ATOMIC", "", VmemStore, "image-atomic", kAtomic, OperandLayout::Buffer},

    {"INLINEASM", "", Other, "inline-asm"},
    {"BUNDLE", "", Nop, "nop", 0, OperandLayout::Meta},
};

}  // namespace opcode_table

using opcode_table::kOpcodePatterns;

// Removes the lower-case suffix that names an encoding, as in S_BARRIER_vi.
llvm::StringRef removeEncodingSuffix(llvm::StringRef name) {
  if (name.ends_with("_lds_direct") || name.ends_with("_return")) return name;
  for (size_t i = 0; i + 1 < name.size(); ++i) {
    if (name[i] == '_' && llvm::isLower(name[i + 1])) return name.take_front(i);
  }
  return name;
}

void classifyValu(llvm::StringRef name, OpcodeInfo& opcode_info) {
  if (name.starts_with("V_INTERP") && name.contains("_inreg"))
    opcode_info.layout = OperandLayout::Interpolation;
  llvm::StringRef operation = name.drop_front(2);
  operation.consume_front("S_");
  if (llvm::is_contained({"RCP", "RSQ", "SQRT", "EXP", "LOG", "SIN", "COS", "TANH"},
                         operation.split('_').first)) {
    opcode_info.kind = Kind::ValuTranscendental;
    opcode_info.class_name = "valu-transcendental";
  } else if (name.contains("F64") && !operation.starts_with("CVT_F64_")) {
    opcode_info.kind = Kind::ValuDouble;
    opcode_info.class_name = "valu-double";
  }
}

OpcodeInfo classifyName(llvm::StringRef name) {
  const llvm::StringRef stem = removeEncodingSuffix(name);
  const OpcodePattern* pattern = llvm::find_if(kOpcodePatterns, [&](const OpcodePattern& r) {
    return stem.starts_with(r.prefix) && stem.contains(r.infix);
  });
  if (pattern == std::end(kOpcodePatterns) || !pattern->kind) return {.has_rule = false};
  return {.kind = *pattern->kind,
          .layout = pattern->layout,
          .flags = pattern->flags,
          .class_name = pattern->class_name,
          .stem = stem};
}

OpcodeInfo classifyOpcode(unsigned opcode) {
  const llvm::MCInstrDesc& description = getMcTables().instructions->get(opcode);
  const llvm::StringRef name = getMcTables().instructions->getName(opcode);
  if (description.isMetaInstruction())
    return {.kind = Kind::Nop, .layout = OperandLayout::Meta, .class_name = "nop"};
  OpcodeInfo opcode_info = classifyName(name);
  if (!opcode_info.has_rule) return opcode_info;
  if ((opcode_info.flags & kAtomic) != 0 && description.getNumDefs() != 0) {
    opcode_info.kind = opcode_info.kind == Kind::FlatStore ? Kind::FlatLoad : Kind::VmemLoad;
  }
  if (opcode_info.kind == Kind::Valu && opcode_info.layout == OperandLayout::Valu)
    classifyValu(name, opcode_info);
  if (name.ends_with("_soft")) opcode_info.flags |= kIsSoftWait;
  if (isBarrier(opcode_info.kind) && opcode_info.stem.ends_with("_M0"))
    opcode_info.flags |= kIdInM0;
  opcode_info.has_rule =
      opcode_info.kind != Kind::Salu || !(description.mayLoad() || description.mayStore());
  opcode_info.operands = describeOperands(name, description, opcode_info);
  return opcode_info;
}

}  // namespace

const OpcodeInfo& getOpcodeInfoByName(llvm::StringRef name) {
  thread_local llvm::StringMap<OpcodeInfo> cache;
  const auto [entry, is_new] = cache.try_emplace(name);
  if (is_new) entry->second = classifyName(entry->first());
  return entry->second;
}

std::optional<unsigned> findOpcode(llvm::StringRef name) {
  static const llvm::StringMap<unsigned> opcodes = [] {
    llvm::StringMap<unsigned> opcodes_by_name;
    for (unsigned opcode = 0; opcode < getMcTables().instructions->getNumOpcodes(); ++opcode) {
      opcodes_by_name[getMcTables().instructions->getName(opcode)] = opcode;
    }
    return opcodes_by_name;
  }();
  const auto found = opcodes.find(name);
  return found == opcodes.end() ? std::nullopt : std::optional(found->second);
}

llvm::StringRef findOpcodeName(llvm::StringRef line) {
  line = line.ltrim();
  while (!line.empty() && !llvm::isUpper(line.front())) line = line.split(' ').second;
  return line.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
}

const OpcodeInfo& getOpcodeInfo(unsigned opcode) {
  // A program uses a few hundred of some 47,000 opcodes.
  thread_local std::vector<std::unique_ptr<OpcodeInfo>> cache(
      getMcTables().instructions->getNumOpcodes());
  if (!cache[opcode]) cache[opcode] = std::make_unique<OpcodeInfo>(classifyOpcode(opcode));
  return *cache[opcode];
}

}  // namespace waitfuzz
