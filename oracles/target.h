// The hardware facts of each GPU. target.cc has one row for each family and one for each GPU.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "oracles/event.h"
#include "oracles/wait.h"

namespace waitfuzz {

// The bit range of one counter in a wait's immediate. vmcnt on gfx9 and gfx10 has a second, high
// range.
struct CounterField {
  Counter counter;
  uint8_t shift;
  uint8_t width;
  uint8_t high_shift = 0;
  uint8_t high_width = 0;

  unsigned getLimit() const { return (1U << (width + high_width)) - 1; }
};

// One wait instruction of a family.
struct WaitFormat {
  enum class Syntax : uint8_t {
    Named,             // s_waitcnt vmcnt(1) lgkmcnt(0)
    Depctr,            // s_wait_alu depctr_va_vdst(0)
    Immediate,         // s_wait_loadcnt 0x1
    NullAndImmediate,  // s_waitcnt_vscnt null, 0x1
    NoOperands,        // s_wait_idle
  };

  std::string_view mnemonic;
  Syntax syntax;
  // If empty, the instruction ignores its immediate and drains every counter.
  std::vector<CounterField> fields;
};

// A bit mask of the hardware features of a family or a GPU.
using Features = uint64_t;
enum Feature : Features {
  kFlat = 1ULL << 0,            // flat_*
  kGlobal = 1ULL << 1,          // global_* and scratch_*
  kLdsDma = 1ULL << 2,          // Loads into LDS that count on vmcnt (DMA-CNT).
  kAsync = 1ULL << 3,           // Async and tensor transfers (ASY-CNT, TEN-ORD).
  kSplitBarrier = 1ULL << 4,    // BAR-STATE
  kClusterBarrier = 1ULL << 5,  // BAR-CLUSTER
  kNamedBarrier = 1ULL << 6,    // BAR-IDS
  kWave32 = 1ULL << 7,
  kWave64 = 1ULL << 8,
  kOrderedVmemWrites = 1ULL << 9,  // HAZ-WAW-VMEM
  kLateWriteBack = 1ULL << 10,     // ORD-WB
  kSaturates = 1ULL << 11,         // CNT-SAT
  kLdsNeedsM0 = 1ULL << 12,        // LDS instructions take a bound from m0.
  kVbuffer = 1ULL << 13,           // Buffer instructions have gfx12's encoding.
  kScalarClock = 1ULL << 14,       // s_memtime
  kCountedCacheOps = 1ULL << 15,   // CACHE-12
  kWriteBackL2 = 1ULL << 16,       // CACHE-WBL2
  kImages = 1ULL << 17,
  kRayTracing = 1ULL << 18,
  kSampleOrderMode = 1ULL << 19,  // ORD-SAMPLE10
  kExportInstructions = 1ULL << 20,
  kGds = 1ULL << 21,
  kLdsDirect = 1ULL << 22,         // Implies s_sendmsg_rtn, added in the same generation.
  kD16 = 1ULL << 23,               // HAZ-D16
  kTrue16 = 1ULL << 24,            // Operands can name one half of a VGPR.
  kValuMergesHalves = 1ULL << 25,  // HAZ-D16
  kAgprMemory = 1ULL << 26,        // HAZ-AGPR
  kVcczBug = 1ULL << 27,           // HAZ-VCCZ
  kStaleVccz = 1ULL << 28,         // HAZ-VCCZ-PART
  kSgprHazard = 1ULL << 29,        // HAZ-SGPR12
  kVgprBanks = 1ULL << 30,         // MSB-BANK
  kExpertMode = 1ULL << 31,        // XP-MODE
  kDeallocMessage = 1ULL << 32,    // END-DEALLOC. Without it, that message's id is GS_DONE.
  kPerLaneWriteBack = 1ULL << 37,  // HAZ-LANES
  kSystemStoreWaits = 1ULL << 38,  // MM-SYSSTORE
  kLegacyEncoding = 1ULL << 39,    // The instruction encoding that gfx8 replaced.
  // Only some GPUs of a family have these.
  kEcc = 1ULL << 33,             // HAZ-D16-ECC
  kPointSampling = 1ULL << 34,   // HAZ-WAW-PSA
  kBackOffBarrier = 1ULL << 35,  // BAR-BACKOFF
  kXnack = 1ULL << 36,
  kGeneric = 1ULL << 40,  // The target stands for several GPUs. MLIR has no chipset for it.
};

// Maps each instruction kind to its event queues, and each queue to its counter.
struct QueueMap {
  std::array<QueueSet, kKindCount> queues_by_kind{};
  std::array<Counter, kQueues.size()> counter_by_queue{};
  QueueSet queues = 0;
};

// The tables of LLVM's memory model, each named after the first GPU that it applies to.
enum class MemoryModel : uint8_t { Gfx6, Gfx90a, Gfx942, Gfx10, Gfx11, Gfx12, Gfx1250 };

// The index of each family in getFamilies().
enum class FamilyId : uint8_t {
  // clang-format off
  Gfx6, Gfx7, Gfx8, Gfx9, Gfx90a, Gfx94, Gfx101, Gfx103, Gfx11, Gfx120, Gfx125, Count
  // clang-format on
};
inline constexpr size_t kFamilyCount = toIndex(FamilyId::Count);

// A set of GPUs that share their counters, wait formats and memory model.
class Family {
 public:
  Family(std::string_view name, MemoryModel memory_model, Features features,
         const QueueMap& queue_map, std::vector<WaitFormat> formats);

  std::string_view getName() const { return name_; }
  MemoryModel getMemoryModel() const { return memory_model_; }
  bool hasAllFeatures(Features features) const { return (features_ & features) == features; }
  bool hasAnyFeature(Features features) const { return (features_ & features) != 0; }

  // The wait formats, in the encoder's order of preference.
  std::span<const WaitFormat> getFormats() const { return formats_; }
  const WaitFormat* findFormat(std::string_view mnemonic) const;

  // The all-ones value of the counter's field, which is also its mask. 0 if the counter is absent.
  unsigned getLimit(Counter counter) const { return limits_[toIndex(counter)]; }
  unsigned getWidth(Counter counter) const { return std::popcount(getLimit(counter)); }
  bool hasCounter(Counter counter) const { return getLimit(counter) != 0; }
  // The maximum value of `counter`. vm_vsrc is wider than its field (ENC-DEPCTR).
  unsigned getDepth(Counter counter) const {
    return counter == Counter::VmVsrc ? 15 : getLimit(counter);
  }

  QueueSet getQueuesForKind(Kind kind) const { return queue_map_.queues_by_kind[toIndex(kind)]; }
  Counter getCounter(Queue queue) const { return queue_map_.counter_by_queue[toIndex(queue)]; }
  QueueSet getQueuesOnCounter(Counter counter) const {
    return queues_by_counter_[toIndex(counter)];
  }
  QueueSet getQueues() const { return queue_map_.queues; }
  // The queues whose operations do not issue while their counter is full (CNT-SAT).
  QueueSet getStallingQueues() const {
    return ((hasAllFeatures(kSaturates) ? kCompletionQueues | kTranslationQueues : 0) |
            kSourceQueues | kValuQueues) &
           getQueues();
  }

 private:
  std::string_view name_;
  MemoryModel memory_model_;
  Features features_;
  QueueMap queue_map_;
  std::vector<WaitFormat> formats_;
  std::array<uint8_t, kCounters.size()> limits_{};
  std::array<QueueSet, kCounters.size()> queues_by_counter_{};
};

// A GPU that LLVM no longer supports, and that has the instruction set of another.
struct TargetAlias {
  std::string_view name;
  uint8_t elf_machine;  // EF_AMDGPU_MACH
};

struct Target {
  std::string_view name;
  const Family* family;
  Features extra_features = 0;
  std::vector<TargetAlias> aliases;

  bool hasFeature(Feature feature) const {
    return family->hasAnyFeature(feature) || (extra_features & feature) != 0;
  }

  bool isGeneric() const { return hasFeature(kGeneric); }
};

std::span<const Family> getFamilies();
inline size_t getFamilyIndex(const Family& family) { return &family - getFamilies().data(); }
// Returns all targets, grouped by family. Each group starts with a non-generic target.
std::span<const Target> getTargets();
std::span<const Target> getFamilyTargets(const Family& family);
// `name` is a target's name or alias, in lower case. Null if there is none.
const Target* findTarget(std::string_view name);

}  // namespace waitfuzz
