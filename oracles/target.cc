#include "oracles/target.h"

#include <algorithm>
#include <initializer_list>
#include <utility>

namespace waitfuzz {
namespace {

using enum Counter;
using enum WaitFormat::Syntax;
using Formats = std::vector<WaitFormat>;

Formats concatFormats(std::initializer_list<Formats> parts) {
  Formats formats;
  for (const Formats& part : parts) formats.insert(formats.end(), part.begin(), part.end());
  return formats;
}

// ENC-W6, ENC-W9, ENC-W10, ENC-W11
Formats makeWaitcntFormats(CounterField vm, CounterField exp, CounterField lgkm) {
  return {{"s_waitcnt", Named, {vm, exp, lgkm}}};
}

// ENC-SOPK
Formats makeSopkFormats() {
  return {{"s_waitcnt_vscnt", NullAndImmediate, {{Vs, 0, 6}}},
          {"s_waitcnt_vmcnt", NullAndImmediate, {{Vm, 0, 6}}},
          {"s_waitcnt_expcnt", NullAndImmediate, {{Exp, 0, 3}}},
          {"s_waitcnt_lgkmcnt", NullAndImmediate, {{Lgkm, 0, 6}}}};
}

// ENC-PAIR, ENC-SPLIT
Formats makeSplitFormats() {
  return {{"s_wait_loadcnt_dscnt", Immediate, {{Load, 8, 6}, {Ds, 0, 6}}},
          {"s_wait_storecnt_dscnt", Immediate, {{Store, 8, 6}, {Ds, 0, 6}}},
          {"s_wait_loadcnt", Immediate, {{Load, 0, 6}}},
          {"s_wait_storecnt", Immediate, {{Store, 0, 6}}},
          {"s_wait_dscnt", Immediate, {{Ds, 0, 6}}},
          {"s_wait_kmcnt", Immediate, {{Km, 0, 5}}}};
}

// ENC-DEPCTR, ENC-IDLE
Formats makeAluFormats(std::string_view mnemonic, bool has_hold_cnt) {
  std::vector<CounterField> fields = {{SaSdst, 0, 1}, {VaVdst, 12, 4}, {VaSdst, 9, 3},
                                      {VaSsrc, 8, 1}, {VaVcc, 1, 1},   {VmVsrc, 2, 3}};
  if (has_hold_cnt) fields.insert(fields.begin(), {HoldCnt, 7, 1});
  return {{mnemonic, Depctr, fields}, {"s_wait_idle", NoOperands, {}}};
}

struct Row {
  Queue queue;
  Counter counter;
  std::initializer_list<Kind> kinds;
};

QueueMap makeQueueMap(std::initializer_list<Row> rows, QueueMap queue_map = {}) {
  for (const Row& row : rows) {
    queue_map.counter_by_queue[toIndex(row.queue)] = row.counter;
    queue_map.queues |= makeQueueSet(row.queue);
    for (Kind kind : row.kinds) queue_map.queues_by_kind[toIndex(kind)] |= makeQueueSet(row.queue);
  }
  return queue_map;
}

// One row for each FamilyId, in its order.
std::array<Family, kFamilyCount> makeFamilies() {
  // Rows with no kinds get their events from annotateInstructions().
  const QueueMap exports = makeQueueMap({
      {Queue::Colors, Exp, {Kind::ExportColor}},
      {Queue::Positions, Exp, {Kind::ExportPosition}},
      {Queue::Parameters, Exp, {Kind::ExportParameter}},
      {Queue::Primitives, Exp, {Kind::ExportPrimitive}},
      {Queue::Blends, Exp, {Kind::ExportBlend}},
  });
  const QueueMap gds = makeQueueMap(
      {{Queue::Gds, Lgkm, {Kind::Gds}}, {Queue::GdsSources, Exp, {Kind::Gds}}}, exports);
  const QueueMap queues7 = makeQueueMap(
      {
          {Queue::Loads, Vm, {Kind::VmemLoad, Kind::VmemStore, Kind::Sample, Kind::LdsDma}},
          {Queue::Lds, Lgkm, {Kind::Lds}},
          {Queue::Scalar, Lgkm, {Kind::Scalar}},
          {Queue::Messages, Lgkm, {Kind::Message}},
          {Queue::FlatMemory, Vm, {Kind::FlatLoad, Kind::FlatStore}},
          {Queue::FlatLds, Lgkm, {Kind::FlatLoad, Kind::FlatStore}},
      },
      gds);
  const QueueMap queues6 = makeQueueMap({{Queue::StoreData, Exp, {}}}, queues7);
  // ORD-FLAT10: each half of a flat access joins an ordered queue.
  const auto add_split_queues = [](Counter load, Counter store, Counter lds, Counter scalar,
                                   const QueueMap& base) {
    return makeQueueMap(
        {
            {Queue::Loads, load, {Kind::VmemLoad, Kind::FlatLoad, Kind::LdsDma}},
            {Queue::Stores, store, {Kind::VmemStore, Kind::FlatStore}},
            {Queue::CalleeStores, store, {Kind::Call}},
            {Queue::Lds, lds, {Kind::Lds, Kind::FlatLoad, Kind::FlatStore}},
            {Queue::Scalar, scalar, {Kind::Scalar}},
            {Queue::Messages, scalar, {Kind::Message}},
            {Queue::MessageReplies, scalar, {Kind::MessageReply}},
            {Queue::LdsSources, VmVsrc, {}},
            {Queue::FlatSources, VmVsrc, {}},
            {Queue::VmemSources, VmVsrc, {}},
            {Queue::Valu, VaVdst, {}},
            {Queue::ValuDouble, VaVdst, {}},
            {Queue::ValuTranscendental, VaVdst, {}},
            {Queue::ValuMatrix, VaVdst, {}},
        },
        base);
  };
  const QueueMap queues10 = makeQueueMap({{Queue::Loads, Vm, {Kind::Sample, Kind::Bvh}},
                                          {Queue::Samples, Vm, {}},
                                          {Queue::Bvh, Vm, {}}},
                                         add_split_queues(Vm, Vs, Lgkm, Lgkm, gds));
  const QueueMap queues11 = makeQueueMap({{Queue::LdsDirect, Exp, {Kind::LdsDirect}}}, queues10);
  const auto add_gfx12_queues = [&](const QueueMap& base) {
    return makeQueueMap({{Queue::BarrierResults,
                          Km,
                          {Kind::BarrierSignalIsFirst, Kind::BarrierLeave, Kind::BarrierState}}},
                        add_split_queues(Load, Store, Ds, Km, base));
  };
  const QueueMap queues12 = makeQueueMap({{Queue::Samples, Sample, {Kind::Sample}},
                                          {Queue::Bvh, Bvh, {Kind::Bvh}},
                                          {Queue::LdsDirect, Exp, {Kind::LdsDirect}},
                                          {Queue::SaluToSgpr, SaSdst, {}},
                                          {Queue::ValuToSgpr, VaSdst, {}},
                                          {Queue::ValuToVcc, VaVcc, {}}},
                                         add_gfx12_queues(exports));
  const QueueMap queues1250 = makeQueueMap({{Queue::AsyncLoads, Async, {Kind::AsyncLoad}},
                                            {Queue::AsyncStores, Async, {Kind::AsyncStore}},
                                            {Queue::Tensors, Tensor, {Kind::Tensor}},
                                            {Queue::VmemTranslations, X, {}},
                                            {Queue::ScalarTranslations, X, {}},
                                            {Queue::AsyncTranslations, X, {}}},
                                           add_gfx12_queues({}));

  const Formats waits6 = makeWaitcntFormats({Vm, 0, 4}, {Exp, 4, 3}, {Lgkm, 8, 4});
  const Formats waits9 = makeWaitcntFormats({Vm, 0, 4, 14, 2}, {Exp, 4, 3}, {Lgkm, 8, 4});
  const Formats waits10 = concatFormats(
      {makeWaitcntFormats({Vm, 0, 4, 14, 2}, {Exp, 4, 3}, {Lgkm, 8, 6}), makeSopkFormats()});
  const Formats waits11 = concatFormats(
      {makeWaitcntFormats({Vm, 10, 6}, {Exp, 0, 3}, {Lgkm, 4, 6}), makeSopkFormats()});
  const Formats only12 = {{"s_wait_samplecnt", Immediate, {{Sample, 0, 6}}},
                          {"s_wait_bvhcnt", Immediate, {{Bvh, 0, 3}}},
                          {"s_wait_expcnt", Immediate, {{Exp, 0, 3}}},
                          {"s_waitcnt", Immediate, {}}};  // ENC-W12
  const Formats only1250 = {{"s_wait_xcnt", Immediate, {{X, 0, 6}}},
                            {"s_wait_asynccnt", Immediate, {{Async, 0, 6}}},
                            {"s_wait_tensorcnt", Immediate, {{Tensor, 0, 6}}}};
  const Formats depctr = makeAluFormats("s_waitcnt_depctr", /*has_hold_cnt=*/true);
  const Formats wait_alu = makeAluFormats("s_wait_alu", /*has_hold_cnt=*/true);

  constexpr Features kGraphics = kImages | kExportInstructions;
  constexpr Features kGcn =
      kWave64 | kOrderedVmemWrites | kScalarClock | kStaleVccz | kPerLaneWriteBack;
  constexpr Features k6 = kGcn | kLdsNeedsM0 | kGraphics | kGds;
  constexpr Features k9 = kGcn | kFlat | kGlobal | kLdsDma | kD16 | kXnack;
  constexpr Features k90a = k9 | kAgprMemory | kWriteBackL2 | kEcc | kBackOffBarrier;
  constexpr Features kRdna = kWave32 | kFlat | kGlobal | kD16 | kBackOffBarrier;
  constexpr Features k10 =
      kRdna | kWave64 | kOrderedVmemWrites | kGraphics | kGds | kSampleOrderMode;
  constexpr Features kFrom11 = kTrue16 | kDeallocMessage;
  constexpr Features kGraphicsFrom11 = kRayTracing | kLdsDirect | kValuMergesHalves;
  constexpr Features k12 =
      kRdna | kFrom11 | kSaturates | kSplitBarrier | kVbuffer | kCountedCacheOps | kExpertMode;
  return {{
      {"gfx6", MemoryModel::Gfx6, k6 | kVcczBug | kLegacyEncoding, queues6, waits6},
      {"gfx7", MemoryModel::Gfx6, k6 | kVcczBug | kLegacyEncoding | kFlat, queues7, waits6},
      {"gfx8", MemoryModel::Gfx6, k6 | kFlat, queues7, waits6},
      {"gfx9", MemoryModel::Gfx6, k9 | kGraphics | kGds, queues7, waits9},
      {"gfx90a", MemoryModel::Gfx90a, k90a | kImages, queues7, waits9},
      {"gfx9.4", MemoryModel::Gfx942, k90a, queues7, waits9},
      {"gfx10.1", MemoryModel::Gfx10, k10 | kLdsDma | kScalarClock | kPerLaneWriteBack | kXnack,
       queues10,
       concatFormats({waits10, makeAluFormats("s_waitcnt_depctr", /*has_hold_cnt=*/false)})},
      {"gfx10.3", MemoryModel::Gfx10,
       k10 | kLdsDma | kScalarClock | kPerLaneWriteBack | kRayTracing | kLateWriteBack, queues10,
       concatFormats({waits10, depctr})},
      {"gfx11", MemoryModel::Gfx11, k10 | kFrom11 | kGraphicsFrom11 | kLateWriteBack, queues11,
       concatFormats({waits11, depctr})},
      {"gfx12.0", MemoryModel::Gfx12,
       k12 | kWave64 | kGraphics | kGraphicsFrom11 | kSgprHazard | kSystemStoreWaits, queues12,
       concatFormats({makeSplitFormats(), only12, wait_alu})},
      {"gfx12.5", MemoryModel::Gfx1250,
       k12 | kAsync | kClusterBarrier | kNamedBarrier | kVgprBanks | kEcc | kXnack, queues1250,
       concatFormats({makeSplitFormats(), only1250, wait_alu})},
  }};
}

// One row for each GPU: its name, its family, the features that the rest of the family lacks, and
// its aliases. Fuzz inputs select a GPU by its index within the family, so a new row goes after the
// other rows of its family.
std::vector<Target> makeTargets() {
  using enum FamilyId;
  const auto get_family = [](FamilyId id) { return &getFamilies()[toIndex(id)]; };
  std::vector<Target> rows = {
      {"gfx600", get_family(Gfx6)},
      {"gfx601", get_family(Gfx6)},
      {"gfx602", get_family(Gfx6)},
      {"gfx700", get_family(Gfx7)},
      {"gfx701", get_family(Gfx7)},
      {"gfx702", get_family(Gfx7)},
      {"gfx703", get_family(Gfx7)},
      {"gfx704", get_family(Gfx7)},
      {"gfx705", get_family(Gfx7)},
      {"gfx803", get_family(Gfx8)},
      {"gfx801", get_family(Gfx8), kXnack},
      {"gfx802", get_family(Gfx8)},
      {"gfx805", get_family(Gfx8)},
      {"gfx810", get_family(Gfx8), kXnack},
      {"gfx900", get_family(Gfx9)},
      {"gfx902", get_family(Gfx9)},
      {"gfx904", get_family(Gfx9)},
      {"gfx906", get_family(Gfx9), kEcc},
      {"gfx908", get_family(Gfx9), kEcc},
      {"gfx909", get_family(Gfx9)},
      {"gfx90c", get_family(Gfx9)},
      {"gfx9-generic", get_family(Gfx9), kGeneric},
      {"gfx90a", get_family(Gfx90a)},
      {"gfx942", get_family(Gfx94), 0, {{"gfx940", 0x40}, {"gfx941", 0x4b}}},
      {"gfx950", get_family(Gfx94)},
      {"gfx9-4-generic", get_family(Gfx94), kGeneric},
      {"gfx1010", get_family(Gfx101)},
      {"gfx1011", get_family(Gfx101)},
      {"gfx1012", get_family(Gfx101)},
      {"gfx1013", get_family(Gfx101)},
      {"gfx10-1-generic", get_family(Gfx101), kGeneric},
      {"gfx1030", get_family(Gfx103)},
      {"gfx1031", get_family(Gfx103)},
      {"gfx1032", get_family(Gfx103)},
      {"gfx1033", get_family(Gfx103)},
      {"gfx1034", get_family(Gfx103)},
      {"gfx1035", get_family(Gfx103)},
      {"gfx1036", get_family(Gfx103)},
      {"gfx10-3-generic", get_family(Gfx103), kGeneric},
      {"gfx1100", get_family(Gfx11)},
      {"gfx1101", get_family(Gfx11)},
      {"gfx1102", get_family(Gfx11)},
      {"gfx1103", get_family(Gfx11)},
      {"gfx1150", get_family(Gfx11), kPointSampling},
      {"gfx1151", get_family(Gfx11), kPointSampling},
      {"gfx1152", get_family(Gfx11), kPointSampling},
      {"gfx1153", get_family(Gfx11)},
      {"gfx11-generic", get_family(Gfx11), kGeneric},
      {"gfx1200", get_family(Gfx120)},
      {"gfx1201", get_family(Gfx120)},
      {"gfx12-generic", get_family(Gfx120), kGeneric},
      {"gfx1250", get_family(Gfx125)},
      {"gfx1251", get_family(Gfx125)},
  };
  std::ranges::stable_sort(rows, {}, &Target::family);
  return rows;
}

}  // namespace

Family::Family(std::string_view name, MemoryModel memory_model, Features features,
               const QueueMap& queue_map, std::vector<WaitFormat> formats)
    : name_(name),
      memory_model_(memory_model),
      features_(features),
      queue_map_(queue_map),
      formats_(std::move(formats)) {
  for (const WaitFormat& format : formats_) {
    for (const CounterField& field : format.fields)
      limits_[toIndex(field.counter)] = field.getLimit();
  }
  forEachQueue(queue_map.queues, [&](Queue queue) {
    queues_by_counter_[toIndex(getCounter(queue))] |= makeQueueSet(queue);
  });
}

const WaitFormat* Family::findFormat(std::string_view mnemonic) const {
  const auto found = std::ranges::find(formats_, mnemonic, &WaitFormat::mnemonic);
  return found == formats_.end() ? nullptr : &*found;
}

std::span<const Family> getFamilies() {
  static const auto families = makeFamilies();
  return families;
}

std::span<const Target> getTargets() {
  static const std::vector<Target> targets = makeTargets();
  return targets;
}

std::span<const Target> getFamilyTargets(const Family& family) {
  return std::ranges::equal_range(getTargets(), &family, {}, &Target::family);
}

const Target* findTarget(std::string_view name) {
  const auto found = std::ranges::find_if(getTargets(), [&](const Target& target) {
    return target.name == name || std::ranges::contains(target.aliases, name, &TargetAlias::name);
  });
  return found == getTargets().end() ? nullptr : &*found;
}

}  // namespace waitfuzz
