#include <gmock/gmock.h>

#include "llvm/ADT/StringExtras.h"

#include "src/fuzz_targets/fuzz_target.h"
#include "src/triage/known_findings.h"
#include "tests/helpers.h"
#include "tests/unit/bug_injecting_toolchain.h"

namespace waitfuzz {
namespace {

using Groups = llvm::ArrayRef<llvm::StringRef>;

enum class BugKind : uint8_t { Dropped, OffByOne, WrongCounter, ShiftedField };

// Returns the s_waitcnt `immediate` with the bug `bug_kind` applied.
uint16_t corruptImmediate(const Family& family, uint16_t immediate, BugKind bug_kind) {
  const WaitFormat& format = family.getFormats().front();
  const Wait wait = decodeWait(family, {&format, immediate});
  switch (bug_kind) {
    case BugKind::Dropped:
      return getFieldMask(format);
    case BugKind::OffByOne:
      return packWait(format, {{Counter::Vm, wait[Counter::Vm] + 1},
                               {Counter::Exp, wait[Counter::Exp]},
                               {Counter::Lgkm, wait[Counter::Lgkm] + 1}})
          .immediate;
    case BugKind::WrongCounter:
      return packWait(format, {{Counter::Vm, wait[Counter::Lgkm]},
                               {Counter::Exp, wait[Counter::Exp]},
                               {Counter::Lgkm, wait[Counter::Vm]}})
          .immediate;
    case BugKind::ShiftedField:
      break;
  }
  WaitFormat shifted = format;
  --shifted.fields.back().shift;
  return packWait(shifted, wait).immediate | 0x800;
}

// Applies `bug_kind` to each legacy wait (s_waitcnt) in MLIR, MIR or assembly.
Rewrite makeLegacyWaitRewrite(BugKind bug_kind) {
  return [bug_kind](const std::string& text, const Family& family) {
    return replaceAll(text, "(s.waitcnt|S_WAITCNT) ([0-9]+|[a-z]+cnt.*)", [&](Groups groups) {
      uint32_t word = 0;
      if (!llvm::to_integer(groups[2], word)) {
        word = kExitOnError(getLinkedToolchain().assembleText(groups[0].str(),
                                                              getFamilyTargets(family).front()))
                   .at(0);
      }
      return groups[1].str() + " " + std::to_string(corruptImmediate(family, word, bug_kind));
    });
  };
}

// Only the producer's data in a producer-consumer pattern is stored with ds_store_b8.
std::string sinkProducerStore(const std::string& text, const Family&) {
  const size_t store_offset = text.find("ds_store_b8");
  const size_t signal_offset = text.find("s_barrier_signal", store_offset);
  if (signal_offset == std::string::npos) return text;
  std::string result = text;
  std::rotate(result.begin() + store_offset, result.begin() + text.find('\n', store_offset) + 1,
              result.begin() + text.find('\n', signal_offset) + 1);
  return result;
}

struct InjectedBug {
  std::string name;
  const FuzzTarget* target;
  const char* gpu;
  Stage stage;
  Rewrite rewrite;
  // The prefix of the signature of the expected finding.
  const char* signature_prefix;
};

std::vector<InjectedBug> listInjectedBugs() {
  std::vector<InjectedBug> bugs = {
      {"CountersSplit", &kCountersTarget, "gfx1200", Stage::Lower,
       makeReplacement("s.wait.storecnt", "s.wait.loadcnt"), "weak-storecnt"},
      {"CountersAssembler", &kCountersTarget, "gfx1100", Stage::Assembler,
       makeReplacement("vmcnt[(]1[)]", "vmcnt(2)"), "backend-assembler"},
      {"WaitOpsPrinter", &kWaitOpsTarget, "gfx942", Stage::Reprint,
       makeReplacement(" ds.0.", " ds(1)"), "round-trip"},
      {"WaitOpsCanonicalizer", &kWaitOpsTarget, "gfx1200", Stage::Canonicalize,
       makeReplacement(" ds.0.", " ds(1)"), "canonicalize-weakens-dscnt"},
      {"WaitOpsAsync", &kWaitOpsTarget, "gfx1250", Stage::Backend,
       makeReplacement("s_wait_asynccnt .*", ""), "lost-wait"},
      {"PassSplit", &kPassTarget, "gfx1250", Stage::Pass,
       makeReplacement("S_WAIT_KMCNT", "S_WAIT_DSCNT"), "unwaited-kmcnt"},
      {"BarriersCanonicalizer", &kBarriersTarget, "gfx942", Stage::Canonicalize,
       makeReplacement("rocdl.s.barrier .*", ""), "canonicalize-changes-barrier"},
      {"BarriersDroppedBarrier", &kBarriersTarget, "gfx942", Stage::Backend,
       makeReplacement("s_barrier", ""), "barrier-order"},
      {"BarriersDroppedBarrierWait", &kBarriersTarget, "gfx1200", Stage::Backend,
       makeReplacement("s_barrier_wait -1", ""), "barrier-order"},
      {"BarriersWrongId", &kBarriersTarget, "gfx1250", Stage::Backend,
       makeReplacement("s_barrier_signal -3", "s_barrier_signal -1"), "barrier-order"},
      {"BarriersDroppedSignal", &kBarriersTarget, "gfx1200", Stage::Backend,
       makeReplacement("s_barrier_signal -1", ""), "barrier-order"},
      {"BarriersRepeatedSignal", &kBarriersTarget, "gfx1200", Stage::Backend,
       makeReplacement("s_barrier_signal -1", "s_barrier_signal -1\ns_barrier_signal -1"),
       "barrier-order"},
      {"BarriersRepeatedWait", &kBarriersTarget, "gfx1200", Stage::Backend,
       makeReplacement("s_barrier_wait -1", "s_barrier_wait -1\ns_barrier_wait -1"),
       "barrier-order"},
      {"BarriersSwapped", &kBarriersTarget, "gfx1200", Stage::Backend,
       makeReplacement("s_barrier_signal -1[[:space:]]+s_barrier_wait -1",
                       "s_barrier_wait -1\ns_barrier_signal -1"),
       "barrier-order"},
      {"BarriersWrongMemberCount", &kBarriersTarget, "gfx1250", Stage::Backend,
       makeReplacement("m0, 0x4000", "m0, 0x3000"), "member-count"},
      {"BarriersWakeupForSignal", &kBarriersTarget, "gfx1250", Stage::Backend,
       makeReplacement("s_barrier_signal m0", "s_wakeup_barrier m0"), "barrier-order"},
      {"BarriersStoreAfterSignal", &kBarriersTarget, "gfx1200", Stage::Backend, sinkProducerStore,
       "protocol-race"},
  };
  const std::pair<const char*, BugKind> bug_kinds[] = {{"Dropped", BugKind::Dropped},
                                                       {"OffByOne", BugKind::OffByOne},
                                                       {"WrongCounter", BugKind::WrongCounter},
                                                       {"ShiftedField", BugKind::ShiftedField}};
  for (const auto& [suffix, bug_kind] : bug_kinds) {
    const std::string name = suffix;
    const bool is_miscounted = bug_kind == BugKind::OffByOne || bug_kind == BugKind::ShiftedField;
    bugs.push_back({"Counters" + name, &kCountersTarget, "gfx942", Stage::Lower,
                    makeLegacyWaitRewrite(bug_kind), "weak-"});
    bugs.push_back({"WaitOps" + name, &kWaitOpsTarget, "gfx942", Stage::Backend,
                    makeLegacyWaitRewrite(bug_kind), "lost-wait+"});
    bugs.push_back({"Barriers" + name, &kBarriersTarget, "gfx942", Stage::Backend,
                    makeLegacyWaitRewrite(bug_kind), "lost-wait+"});
    bugs.push_back({"Pass" + name, &kPassTarget, "gfx942", Stage::Pass,
                    makeLegacyWaitRewrite(bug_kind), is_miscounted ? "miscounted-" : "unwaited-"});
  }
  return bugs;
}

class InjectedBugTest : public testing::TestWithParam<InjectedBug> {};

TEST_P(InjectedBugTest, IsReportedAsNewHazard) {
  const InjectedBug& bug = GetParam();
  BugInjectingToolchain toolchain(bug.stage, bug.rewrite);
  Harness buggy_harness(toolchain, getBuiltinKnownSignatures());
  Harness reference_harness(getLinkedToolchain(), getBuiltinKnownSignatures());
  std::mt19937 random = makeRandomGenerator(1);
  for (int i = 0; i < 300; ++i) {
    const std::vector<uint8_t> input =
        replaceTarget(generateRandomInput(random, 32), getGpu(bug.gpu));
    for (const Finding& finding : bug.target->checkCase(input, buggy_harness).findings) {
      if (!finding.signature.toString().starts_with(bug.signature_prefix)) continue;
      EXPECT_EQ(finding.level, Level::Hazard);
      EXPECT_THAT(getSortedSignatures(bug.target->checkCase(input, reference_harness)),
                  testing::IsEmpty());
      return;
    }
  }
  FAIL() << "no input produced a finding with the expected signature prefix";
}

INSTANTIATE_TEST_SUITE_P(, InjectedBugTest, testing::ValuesIn(listInjectedBugs()),
                         [](const auto& info) { return info.param.name; });

}  // namespace
}  // namespace waitfuzz
