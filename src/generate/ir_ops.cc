#include "src/generate/ir_ops.h"

#include <format>

#include "oracles/encoding.h"

namespace waitfuzz {
namespace {

using Record = Input::Record;

template <typename T, size_t size>
const T& selectElement(const T (&choices)[size], unsigned byte) {
  return choices[byte % size];
}

struct MemoryAddress {
  std::string pointer;  // Includes the type.
  std::string tags;
  bool writable = true;
};

// Returns a pointer to one of four slots. A slot has 16 bytes per lane, or is shared by all lanes
// if `uniform`.
std::string emitElementPointer(IrContext& context, const std::string& base, unsigned slot,
                               bool uniform, const char* type = "<4 x i32>") {
  const std::string prefix = base.substr(0, base.rfind(' ') + 1);
  const std::string index =
      uniform ? std::format("{}", slot % 4)
              : (slot % 4 == 0
                     ? "%lane"
                     : context.writer.emitValue(std::format("add i32 %lane, {}", slot % 4 * 64)));
  return prefix + context.writer.emitValue(std::format("getelementptr inbounds {}, {}, i32 {}",
                                                       uniform ? "i32" : type, base, index));
}

const IrContext::Array& selectArray(IrContext& context, uint8_t byte) {
  return context.arrays[byte % context.arrays.size()];
}

// Returns a byte that selects an LDS array and a slot. Half of the operations reuse the last one.
uint8_t chooseLdsSelector(IrContext& context, Record record) {
  return context.last_lds_selector = record[1] >= 128 ? context.last_lds_selector : record[3];
}

// Reads bytes 2 and 3 of `record`.
MemoryAddress emitAddress(IrContext& context, Record record, bool shared_only = false) {
  const unsigned slot = record[3] / 32;
  const auto add_attribute = [&](const char* attribute) {
    context.module.attributes.insert(attribute);
  };
  const bool use_preferred_kind = context.preferred_address_kind >= 8 && record[2] >= 64;
  switch ((use_preferred_kind ? context.preferred_address_kind % 8 : record[2]) %
          (shared_only ? 6 : 8)) {
    case 1:
    case 2: {
      add_attribute("lds");
      const uint8_t selector = chooseLdsSelector(context, record);
      return {emitElementPointer(context, selectArray(context, selector).pointer,
                                 selector / 32 % context.slot_count, false),
              selectArray(context, selector).tags};
    }
    case 3:
    case 4:
      return {emitElementPointer(context, "ptr addrspace(1) %in", record[3], /*uniform=*/true)};
    case 5:
      if (!context.options.getFamily().hasAllFeatures(kFlat)) break;
      add_attribute("flat");
      if (record[3] % 4 == 3) {
        const std::string lds = emitElementPointer(
            context, selectArray(context, record[3] / 4).pointer, slot % context.slot_count, false);
        return {"ptr " + context.writer.emitValue(std::format("addrspacecast {} to ptr", lds))};
      }
      return {emitElementPointer(context, "ptr %flat", slot, false)};
    case 6:
      add_attribute("private");
      context.uses_stack = true;
      return {"ptr addrspace(5) " +
              context.writer.emitValue(
                  std::format("getelementptr inbounds <4 x i32>, ptr addrspace(5) %stack, i32 {}",
                              record[3] % 2 == 0 ? "%slot" : "%lane"))};
    case 7:
      add_attribute("constant");
      return {emitElementPointer(context, "ptr addrspace(4) %table", record[3], record[3] < 192),
              "", false};
    default:
      break;
  }
  return {emitElementPointer(
      context, record[3] % 2 == 0 ? "ptr addrspace(1) %in" : "ptr addrspace(1) %out", slot, false)};
}

constexpr const char* kTypes[] = {"i32", "i64", "<4 x i32>", "i16", "i32", "i8", "i32", "i32"};

const char* chooseVolatileKeyword(IrContext& context, const MemoryAddress& address, uint8_t byte) {
  // The optimizer would eliminate a non-volatile stack access.
  if (address.pointer.find("(5)") == std::string::npos && byte % (address.writable ? 8 : 2) != 1)
    return "";
  context.module.attributes.insert("volatile");
  return "volatile ";
}

std::string chooseCacheHint(IrContext& context, uint8_t byte) {
  if (byte < 232) return "";
  return byte < 248 ? ", !nontemporal " + context.module.addMetadata("!{i32 1}")
                    : ", !amdgpu.last.use " + context.module.addMetadata("!{}");
}

void emitLoad(IrContext& context, Record record) {
  const MemoryAddress address = emitAddress(context, record);
  const char* type = selectElement(kTypes, record[4]);
  context.module.attributes.insert("load");
  context.writer.keepValue(
      {context.writer.emitValue(std::format(
           "load {}{}, {}, align 4{}{}", chooseVolatileKeyword(context, address, record[5]), type,
           address.pointer, address.tags, chooseCacheHint(context, record[7]))),
       type});
}

void emitStore(IrContext& context, Record record) {
  IrWriter& writer = context.writer;
  std::string data = writer.takeValue(record[6]);
  MemoryAddress address = emitAddress(context, record);
  if (!address.writable) address = {emitElementPointer(context, "ptr addrspace(1) %out", 0, false)};
  const std::string type = selectElement(kTypes, record[4]);
  if (type == "<4 x i32>")
    data = writer.emitValue(
        std::format("insertelement <4 x i32> zeroinitializer, i32 {}, i32 1", data));
  if (type == "i64") data = writer.emitValue(std::format("zext i32 {} to i64", data));
  if (type == "i16" || type == "i8")
    data = writer.emitValue(std::format("trunc i32 {} to {}", data, type));
  context.module.attributes.insert("store");
  writer.emitLine(std::format("store {}{} {}, {}, align 4{}{}",
                              chooseVolatileKeyword(context, address, record[5]), type, data,
                              address.pointer, address.tags, chooseCacheHint(context, record[7])));
}

// A load into one half of a register, whose other half is computed.
void emitHalfLoad(IrContext& context, Record record) {
  IrWriter& writer = context.writer;
  const MemoryAddress address = emitAddress(context, record, /*shared_only=*/true);
  const std::string loaded =
      writer.emitValue(std::format("load i16, {}, align 4{}", address.pointer, address.tags));
  const std::string other_half = writer.emitValue(std::format(
      "mul i16 {}, 23",
      writer.emitValue(std::format("trunc i32 {} to i16", writer.takeValue(record[6])))));
  const std::string partial_vector = writer.emitValue(
      std::format("insertelement <2 x i16> poison, i16 {}, i32 {}", loaded, record[4] % 2));
  context.module.attributes.insert("d16");
  writer.keepValue({writer.emitValue(std::format("insertelement <2 x i16> {}, i16 {}, i32 {}",
                                                 partial_vector, other_half, 1 - record[4] % 2)),
                    "<2 x i16>"});
}

void emitBufferAccess(IrContext& context, Record record, bool is_store) {
  IrWriter& writer = context.writer;
  std::vector<std::string> arguments = {"<4 x i32> %buffer",
                                        "i32 " + writer.emitValue("shl i32 %id, 2"),
                                        std::format("i32 {}", record[3] % 4 * 4096), "i32 0"};
  if (!is_store)
    return writer.keepValue({writer.emitIntrinsic("i32", "raw.buffer.load.i32", arguments)});
  arguments.insert(arguments.begin(), "i32 " + writer.takeValue(record[6]));
  writer.emitIntrinsic("void", "raw.buffer.store.i32", arguments);
}

void emitBufferAtomic(IrContext& context, Record record) {
  IrWriter& writer = context.writer;
  const std::string old_value =
      writer.emitIntrinsic("i32", "raw.buffer.atomic.add.i32",
                           {"i32 " + writer.takeValue(record[6]), "<4 x i32> %buffer",
                            "i32 " + writer.emitValue("shl i32 %id, 2"), "i32 0", "i32 0"});
  if (record[2] % 2 != 0) writer.keepValue({old_value});
}

// These operations use the LDS crossbar or write a scalar register, unlike other VALU operations.
void emitCrossLaneOperation(IrContext& context, Record record) {
  IrWriter& writer = context.writer;
  const std::string data = "i32 " + writer.takeValue(record[2]);
  writer.keepValue({record[3] % 2 == 0
                        ? writer.emitIntrinsic("i32", "readfirstlane", {data})
                        : writer.emitIntrinsic("i32", "ds.bpermute", {"i32 %id", data})});
}

// Emits sched.group.barrier intrinsics, which request a specific instruction order.
void emitSchedulingGroups(IrContext& context, Record record) {
  constexpr int kMasks[] = {2, 4, 16, 32, 64, 128, 256, 512};
  for (const uint8_t byte : record.subspan<2, 3>())
    context.writer.emitIntrinsic("void", "sched.group.barrier",
                                 {std::format("i32 {}", selectElement(kMasks, byte)),
                                  std::format("i32 {}", 1 + byte / 8 % 2), "i32 0"});
}

void emitArithmetic(IrContext& context, Record record) {
  IrWriter& writer = context.writer;
  const std::string first_operand = writer.takeValue(record[2]);
  constexpr const char* kOps[] = {"mul", "sub", "xor"};
  if (record[4] % 8 < 6)
    return writer.keepValue({writer.emitValue(
        std::format("{} i32 {}, {}", selectElement(kOps, record[4]), first_operand,
                    record[3] == 0 ? "13" : writer.takeValue(record[3])))});
  const std::string float_value =
      writer.emitValue(std::format("uitofp i32 {} to float", first_operand));
  if (record[4] % 8 == 6)
    return writer.keepValue(
        {writer.emitIntrinsic("float", "rcp.f32", {"float " + float_value}), "float"});
  const std::string double_value = writer.emitValue(
      std::format("fmul double {}, 3.0",
                  writer.emitValue(std::format("fpext float {} to double", float_value))));
  writer.keepValue(
      {writer.emitValue(std::format("bitcast double {} to i64", double_value)), "i64"});
}

std::string chooseSyncScope(IrContext& context, uint8_t byte) {
  constexpr const char* kScopes[] = {"workgroup",
                                     "agent",
                                     "",
                                     "wavefront",
                                     "workgroup",
                                     "agent",
                                     "workgroup-one-as",
                                     "agent-one-as",
                                     "workgroup",
                                     "agent",
                                     "",
                                     "singlethread",
                                     "workgroup",
                                     "one-as",
                                     "wavefront-one-as",
                                     "cluster"};
  std::string scope = selectElement(kScopes, byte);
  if (scope == "cluster" && !context.options.getFamily().hasAllFeatures(kClusterBarrier))
    scope = "agent";
  return scope.empty() ? "" : std::format(R"(syncscope("{}") )", scope);
}

constexpr const char* kOrderings[] = {"release", "acquire", "acq_rel", "seq_cst"};

void emitAtomic(IrContext& context, Record record) {
  IrWriter& writer = context.writer;
  const std::string data = writer.takeValue(record[6]);
  const MemoryAddress address = emitAddress(context, record, /*shared_only=*/true);
  const std::string scope = chooseSyncScope(context, record[4]);
  const unsigned ordering_index = record[5] % 5;
  const auto format_ordering = [&](const char* default_ordering) {
    return std::format(
        "{}{}, align 4", scope,
        ordering_index == 4 ? "monotonic" : (ordering_index == 3 ? "seq_cst" : default_ordering));
  };
  const std::string ordering =
      scope + (ordering_index == 4 ? "monotonic" : kOrderings[ordering_index]);
  context.module.attributes.insert("atomic");
  switch (record[7] % 5) {
    case 0:
      return writer.emitLine(std::format("store atomic i32 {}, {} {}", data, address.pointer,
                                         format_ordering("release")));
    case 1:
      return writer.keepValue({writer.emitValue(
          std::format("load atomic i32, {} {}", address.pointer, format_ordering("acquire")))});
    case 2:
      return writer.keepValue({writer.emitValue(
          std::format("extractvalue {{ i32, i1 }} {}, 0",
                      writer.emitValue(std::format("cmpxchg {}, i32 7, i32 {} {} monotonic",
                                                   address.pointer, data, ordering))))});
    default:
      const std::string old_value = writer.emitValue(
          std::format("atomicrmw add {}, i32 {} {}", address.pointer, data, ordering));
      if (record[7] % 5 == 3) writer.keepValue({old_value});
  }
}

std::string chooseFenceTag(IrContext& context, uint8_t byte) {
  if (byte % 8 < 6) return "";
  context.module.attributes.insert("mmra");
  return ", !mmra " +
         context.module.addMetadata(std::format(R"(!{{!"amdgpu-synchronize-as", !"{}"}})",
                                                byte % 2 == 0 ? "local" : "global"));
}

void emitFence(IrContext& context, Record record) {
  context.module.attributes.insert("fence");
  context.writer.emitLine(std::format("fence {}{}{}", chooseSyncScope(context, record[2]),
                                      selectElement(kOrderings, record[3]),
                                      chooseFenceTag(context, record[4])));
}

template <bool fenced>
void emitBarrier(IrContext& context, Record record) {
  const std::string tag = fenced ? chooseFenceTag(context, record[4]) : "";
  if (fenced) context.module.attributes.insert("fence");
  if (fenced) context.writer.emitLine("fence syncscope(\"workgroup\") release" + tag);
  context.writer.emitIntrinsic("void", "s.barrier", {});
  if (fenced) context.writer.emitLine("fence syncscope(\"workgroup\") acquire" + tag);
}

void emitSplitBarrier(IrContext& context, Record record) {
  IrWriter& writer = context.writer;
  const std::string is_first = writer.emitIntrinsic("i1", "s.barrier.signal.isfirst", {"i32 -1"});
  writer.keepValue({record[2] % 2 == 0
                        ? writer.emitValue(std::format("select i1 {}, i32 17, i32 %n", is_first))
                        : is_first,
                    record[2] % 2 == 0 ? "i32" : "i1"});
  if (record[3] % 2 == 0)
    writer.emitLine(std::format("store i32 {}, ptr addrspace(1) %out", writer.takeValue(0)));
  writer.emitIntrinsic("void", "s.barrier.wait", {"i16 -1"});
}

// Emits a DMA load into one slot of an LDS array, with one word per lane.
void emitDmaLoad(IrContext& context, Record record, const char* name, bool from_buffer) {
  IrWriter& writer = context.writer;
  const uint8_t selector = chooseLdsSelector(context, record);
  const IrContext::Array& array = selectArray(context, selector);
  if (record[4] >= 96) context.dma_selectors.insert(selector);
  const std::string destination =
      selector < 32
          ? array.pointer
          : "ptr addrspace(3) " + writer.emitValue(std::format(
                                      "getelementptr inbounds <4 x i32>, {}, i32 {}", array.pointer,
                                      selector / 32 % context.slot_count * 64));
  if (from_buffer) {
    writer.emitIntrinsic("void", name,
                         {"<4 x i32> %buffer", destination, "i32 4",
                          "i32 " + writer.emitValue("shl i32 %id, 2"), "i32 0", "i32 0", "i32 0"},
                         array.tags);
  } else {
    writer.emitIntrinsic(
        "void", name,
        {emitElementPointer(context, "ptr addrspace(1) %in", record[2], false, "i32"), destination,
         "i32 4", "i32 0", "i32 0"},
        array.tags);
  }
}

void emitAsyncCopy(IrContext& context, Record record, const char* name) {
  const IrContext::Array& array = selectArray(context, record[3]);
  context.writer.emitIntrinsic(
      "void", name,
      {emitElementPointer(context, "ptr addrspace(1) %in", record[2], false),
       emitElementPointer(context, array.pointer, record[3] / 32 % context.slot_count, false),
       "i32 0", "i32 0"},
      array.tags);
}

void emitLegacyWait(IrContext& context, Record record) {
  const WaitFormat& format = context.options.getFamily().getFormats().front();
  Wait wait;
  if (record[2] % 4 != 3) wait.tightenBound(Counter::Vm, record[2] % 4);
  if (record[3] % 4 != 3) wait.tightenBound(Counter::Lgkm, record[3] % 4);
  context.writer.emitIntrinsic("void", "s.waitcnt",
                               {std::format("i32 {}", packWait(format, wait).immediate)});
}

void emitCounterWait(IrContext& context, const char* name, uint8_t byte) {
  context.writer.emitIntrinsic("void", name, {std::format("i16 {}", byte % 4)});
}

void emitImageAccess(IrContext& context, Record record) {
  IrWriter& writer = context.writer;
  const std::string coordinate = writer.takeValue(record[3]);
  if (record[2] % 4 == 0) {
    return writer.keepValue(
        {writer.emitIntrinsic("float", "image.load.1d.f32.i32",
                              {"i32 1", "i32 " + coordinate, "<8 x i32> %image", "i32 0", "i32 0"}),
         "float"});
  }
  const std::string float_value =
      "float " + writer.emitValue(std::format("uitofp i32 {} to float", coordinate));
  std::vector<std::string> arguments = {
      "i32 1", float_value, "<8 x i32> %image", "<4 x i32> %sampler", "i1 false", "i32 0", "i32 0"};
  if (record[2] % 4 != 1) arguments.insert(arguments.begin() + 1, float_value);
  constexpr const char* kNames[] = {"", "image.sample.lz.1d.f32.f32", "image.sample.l.1d.f32.f32",
                                    "image.sample.c.lz.1d.f32.f32"};
  // Converted to i32 here, so that a phi can use it with no instruction in between.
  writer.keepValue({writer.emitValue(
      std::format("bitcast float {} to i32",
                  writer.emitIntrinsic("float", selectElement(kNames, record[2]), arguments)))});
}

void emitExport(IrContext& context, Record record) {
  constexpr int kTargets[] = {0, 8, 12, 20};
  const std::string data = "i32 " + context.writer.takeValue(record[3]);
  const int target =
      kTargets[record[2] % (context.options.getFamily().hasAllFeatures(kWave32) ? 4 : 3)];
  context.writer.emitIntrinsic(
      "void", "exp.i32",
      {std::format("i32 {}", target), "i32 15", data, data, data, data, "i1 false", "i1 false"});
}

// The index operand selects one dword. The wave_release and wave_done operands are set.
void emitOrderedAdd(IrContext& context, Record record) {
  context.writer.keepValue({context.writer.emitIntrinsic(
      "i32", "ds.ordered.add",
      {"ptr addrspace(2) null", "i32 " + context.writer.takeValue(record[2]), "i32 0", "i32 0",
       "i1 false", "i32 16777216", "i1 true", "i1 true"})});
}

void emitCall(IrContext& context, Record record) {
  context.module.declarations.insert("declare i32 @callee(i32)\n");
  context.module.attributes.insert("call");
  context.writer.keepValue({context.writer.emitValue(
      std::format("call i32 @callee(i32 {})", context.writer.takeValue(record[2])))});
}

void emitInlineAsm(IrContext& context, Record record) {
  IrWriter& writer = context.writer;
  context.module.attributes.insert("inline-asm");
  const unsigned vgpr_index = record[3] % 8;
  if (record[2] % 4 == 0)
    return writer.emitLine(std::format(R"(call void asm sideeffect "; use $0", "{{v{}}}"(i32 {}))",
                                       vgpr_index, writer.takeValue(record[4])));
  if (record[2] % 4 == 1)
    return writer.keepValue({writer.emitValue(
        std::format(R"(call i32 asm sideeffect "; define $0", "={{v{}}}"())", vgpr_index))});
  // Large enough that a branch over it needs relaxation when the flags reduce the branch range.
  if (record[2] % 4 == 2)
    return writer.emitLine(
        std::format("call void asm sideeffect "
                    "\"v_nop_e64\\0Av_nop_e64\\0Av_nop_e64\\0Av_nop_e64\\0Av_nop_e64\\0Av_nop_"
                    "e64\\0Av_nop_e64\\0Av_nop_e64\", \"\"()"));
  // Clobbering the low registers forces values into higher registers, or spills them.
  std::string clobbers;
  for (unsigned i = 0; i < (record[4] % 2 == 0 ? 8U : 60U); ++i)
    clobbers += std::format("{}~{{v{}}}", i == 0 ? "" : ",", i);
  writer.emitLine(std::format(R"(call void asm sideeffect "", "{}"())", clobbers));
}

constexpr bool kUniform = true;

// Emits one to four marked batches of up to two transfers each, and a wait that leaves up to two
// batches pending.
template <bool UsesAsyncCounter>
void emitAsyncPipeline(IrContext& context, Record record) {
  for (unsigned batch = 0; batch <= record[7] % 4U; ++batch) {
    for (unsigned remaining_count = ((record[6] >> 2 * batch & 3) + 1) % 3; remaining_count > 0;
         --remaining_count) {
      if (UsesAsyncCounter) emitAsyncCopy(context, record, "global.load.async.to.lds.b32");
      if (!UsesAsyncCounter) emitDmaLoad(context, record, "global.load.async.lds", false);
    }
    context.writer.emitIntrinsic("void", "asyncmark", {});
  }
  emitCounterWait(context, "wait.asyncmark", record[7] / 4 % 3);
}

constexpr IrOp kOps[] = {
    {IrGroup::Alu, emitArithmetic},
    {IrGroup::Alu, emitArithmetic},
    {IrGroup::Alu, emitArithmetic},
    {IrGroup::Alu, emitCrossLaneOperation, kFlat, kVcczBug},
    {IrGroup::Load, emitLoad},
    {IrGroup::Load, emitLoad},
    {IrGroup::Load, emitLoad},
    {IrGroup::Load, emitLoad},
    {IrGroup::Load, emitHalfLoad},
    {IrGroup::Load, [](IrContext& context,
                       Record record) { emitBufferAccess(context, record, /*is_store=*/false); }},
    {IrGroup::Store, emitStore},
    {IrGroup::Store, emitStore},
    {IrGroup::Store, emitStore},
    {IrGroup::Store, emitStore},
    {IrGroup::Store, [](IrContext& context,
                        Record record) { emitBufferAccess(context, record, /*is_store=*/true); }},
    {IrGroup::Atomic, emitAtomic},
    {IrGroup::Atomic, emitAtomic},
    {IrGroup::Atomic, emitAtomic},
    {IrGroup::Atomic, emitBufferAtomic},
    {IrGroup::Fence, emitFence},
    {IrGroup::Barrier, emitBarrier<true>, 0, 0, kUniform},
    {IrGroup::Barrier, emitBarrier<true>, 0, 0, kUniform},
    {IrGroup::Barrier, emitBarrier<false>, 0, 0, kUniform},
    {IrGroup::Barrier, emitSplitBarrier, kSplitBarrier, 0, kUniform, "isfirst"},
    {IrGroup::Dma,
     [](IrContext& context, Record record) {
       emitDmaLoad(context, record, "global.load.lds", false);
     },
     kLdsDma, 0, kUniform, "global-dma"},
    {IrGroup::Dma,
     [](IrContext& context, Record record) {
       emitDmaLoad(context, record, "raw.buffer.load.lds", true);
     },
     kLdsDma, 0, kUniform, "buffer-dma"},
    {IrGroup::Async,
     [](IrContext& context, Record record) {
       emitAsyncCopy(context, record, "global.load.async.to.lds.b32");
     },
     kAsync, 0, kUniform, "async-load"},
    {IrGroup::Async,
     [](IrContext& context, Record record) {
       emitAsyncCopy(context, record, "global.store.async.from.lds.b32");
     },
     kAsync, 0, kUniform, "async-store"},
    {IrGroup::Async,
     [](IrContext& context, Record record) {
       emitCounterWait(context, "s.wait.asynccnt", record[2]);
     },
     kAsync, 0, false, "async-wait"},
    {IrGroup::Async,
     [](IrContext& context, Record record) {
       emitDmaLoad(context, record, "global.load.async.lds", false);
     },
     kLdsDma, 0, kUniform, "marked-dma"},
    {IrGroup::Async,
     [](IrContext& context, Record) { context.writer.emitIntrinsic("void", "asyncmark", {}); }, 0,
     0, kUniform, "mark"},
    {IrGroup::Async,
     [](IrContext& context, Record record) {
       emitCounterWait(context, "wait.asyncmark", record[2] % 3);
     },
     0, 0, kUniform, "mark-wait"},
    {IrGroup::Async, emitAsyncPipeline<false>, kLdsDma, 0, kUniform, "marked-dma-batches"},
    {IrGroup::Async, emitAsyncPipeline<true>, kAsync, 0, kUniform, "marked-async-batches"},
    {IrGroup::Wait, emitLegacyWait, 0, kSplitBarrier},
    {IrGroup::Wait,
     [](IrContext& context, Record record) {
       constexpr const char* kNames[] = {"s.wait.loadcnt", "s.wait.storecnt", "s.wait.dscnt"};
       emitCounterWait(context, selectElement(kNames, record[3]), record[2]);
     },
     kSplitBarrier, 0, false, "split-wait"},
    {IrGroup::Graphics, emitImageAccess, kExportInstructions},
    {IrGroup::Graphics, emitImageAccess, kExportInstructions},
    {IrGroup::Graphics, emitExport, kExportInstructions},
    {IrGroup::Graphics,
     [](IrContext& context, Record) {
       context.writer.emitIntrinsic("void", "s.sendmsg", {"i32 1", "i32 0"});
     }},
    {IrGroup::Graphics,
     [](IrContext& context, Record) {
       context.writer.keepValue(
           {context.writer.emitIntrinsic("i32", "s.sendmsg.rtn.i32", {"i32 128"})});
     },
     kDeallocMessage},
    {IrGroup::Graphics,
     [](IrContext& context, Record record) {
       context.writer.emitIntrinsic("void", "ds.gws.barrier",
                                    {"i32 " + context.writer.takeValue(record[2]), "i32 0"});
     },
     kGds | kGlobal, 0, kUniform},
    {IrGroup::Graphics,
     [](IrContext& context, Record record) {
       const std::string old_value = context.writer.emitIntrinsic(
           "i32", "ds.add.gs.reg.rtn.i32", {"i32 " + context.writer.takeValue(record[2]), "i32 8"});
       if (record[3] % 2 != 0) context.writer.keepValue({old_value});
     },
     kGds | kLdsDirect},
    {IrGroup::Graphics, emitOrderedAdd, kGds | kLdsDirect},
    {IrGroup::Other, emitInlineAsm},
    {IrGroup::Other, emitInlineAsm},
    {IrGroup::Other,
     [](IrContext& context, Record) {
       context.writer.emitIntrinsic("void", "sched.barrier", {"i32 0"});
     }},
    {IrGroup::Other, emitSchedulingGroups},
    {IrGroup::Other, emitCall, kFlat},
    {IrGroup::ControlFlow,
     [](IrContext& context, Record record) { context.writer.emitControlFlow(record); }},
};

}  // namespace

std::span<const IrOp> getIrOps() { return kOps; }

void emitDmaResultLoads(IrContext& context) {
  context.writer.closeAllScopes();
  for (const uint8_t selector : context.dma_selectors)
    emitLoad(context, std::array<uint8_t, Input::kRecordSize>{0, 0, 1, selector});
}

}  // namespace waitfuzz
