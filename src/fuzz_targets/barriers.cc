// Target `barriers`: the final code performs the source's barrier events, in order and with their
// ids and member counts. LDS accesses have retired at each barrier that guarantees it, and a
// protocol that is safe in the source is safe in the code.
#include "src/generate/barriers.h"

#include <algorithm>
#include <set>
#include <vector>

#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"

#include "src/fuzz_targets/fuzz_target.h"
#include "src/fuzz_targets/mlir_pipeline.h"
#include "src/fuzz_targets/round_trip.h"
#include "src/generate/producer_consumer.h"
#include "src/support/format.h"
#include "src/toolchain/commands.h"
#include "src/validate/code_findings.h"
#include "src/validate/validate_barriers.h"

namespace waitfuzz {
namespace {

constexpr std::string_view kLdsBarrier = "amdgpu.lds_barrier";

// The events that the machine code must perform, and the source operation of each event.
struct ExpectedBarrierEvents {
  std::vector<MarkedRegion> regions{1};
  std::vector<std::vector<SourceOp>> origins{1};
};

ExpectedBarrierEvents computeExpectedEvents(const Family& family, std::span<const SourceOp> ops) {
  ExpectedBarrierEvents expected_events;
  for (const SourceOp& op : ops) {
    if (op.role == SourceOp::Role::Marker) {
      expected_events.regions.push_back({op.immediate});
      expected_events.origins.emplace_back();
    }
    for (const BarrierEvent event : getBarrierEvents(family, op)) {
      expected_events.regions.back().events.push_back(event);
      expected_events.origins.back().push_back(op);
    }
  }
  return expected_events;
}

// Canonicalization may fuse adjacent lds_barrier operations, and must preserve all other barriers
// (MLIR-CANON).
void checkCanonicalization(const Family& family, std::vector<SourceOp> before,
                           const MlirModule& module, Harness& harness) {
  std::vector<SourceOp> after = module.liftOps();
  for (std::vector<SourceOp>* ops : {&before, &after}) {
    const auto can_fuse = [](const SourceOp& a, const SourceOp& b) {
      return a.name == kLdsBarrier && b.name == kLdsBarrier;
    };
    ops->erase(std::ranges::unique(*ops, can_fuse).begin(), ops->end());
    std::erase_if(*ops, [&](const SourceOp& op) {
      return op.role != SourceOp::Role::Marker && getBarrierEvents(family, op).empty();
    });
  }
  const auto get_content = [](const SourceOp& op) { return std::pair(op.name, op.immediate); };
  const auto changed = std::ranges::mismatch(before, after, {}, get_content, get_content).in1;
  if (changed == before.end()) return;
  harness.reportFinding({"canonicalize-changes-barrier", {std::string(changed->name)}}, [&] {
    return Finding{
        .rule = Rule::MlirCanon,
        .violation = makeProgramNote(changed->line, "--canonicalize drops or changes this"),
        .output = {Language::Mlir, module.printText() + "\n",
                   makeCanonicalizeCommand(getProgramFileName(Language::Mlir))}};
  });
}

Finding makeMismatchFinding(const BarrierMismatch& mismatch, const ExpectedBarrierEvents& plan,
                            bool is_global_isel, const Function& code) {
  const std::vector<BarrierEvent>& events = plan.regions[mismatch.region_index].events;
  const Instruction* actual =
      mismatch.instruction ? &code.instructions[*mismatch.instruction] : nullptr;
  Finding finding{.rule = Rule::BarOrder,
                  .violation = makeOutputNote(actual != nullptr ? actual->line : 0,
                                              "the source has no barrier event here"),
                  .signature = {"barrier-order",
                                {actual != nullptr ? std::format("found-{}", actual->class_name)
                                                   : "no-landmark"}}};
  if (mismatch.event_index == events.size()) {
    finding.signature.attributes.insert("none-due");
    return finding;
  }
  const BarrierEvent expected = events[mismatch.event_index];
  const SourceOp& origin = plan.origins[mismatch.region_index][mismatch.event_index];
  finding.violation.message = toString(expected) + " is expected here";
  if (actual != nullptr && isBarrier(actual->kind))
    finding.violation.message += ", and not " + toString(getBarrierEvent(*actual));
  finding.notes = {makeProgramNote(origin.line, "required by this line of the source")};
  finding.signature.attributes.emplace(origin.name);
  if (actual != nullptr && actual->kind == expected.kind &&
      actual->member_count != expected.member_count) {
    finding.signature = {"member-count", {is_global_isel ? "global-isel" : "selection-dag"}};
    finding.needed = std::format("{:#x}0000 and the id in m0", expected.member_count);
  }
  return finding;
}

// MM-LDSBAR
std::vector<Obligation> deriveLdsObligations(std::span<const BarrierMatch> matches,
                                             const ExpectedBarrierEvents& plan,
                                             const Function& code) {
  const auto get_origin = [&](const BarrierMatch& match) -> const SourceOp& {
    return plan.origins[match.region_index][match.event_index];
  };
  // Tail merging can make one instruction of a fenced barrier and an unfenced one.
  std::set<uint32_t> unfenced_barriers;
  for (const BarrierMatch& match : matches) {
    const std::string_view name = get_origin(match).name;
    if (name != kLdsBarrier && name != "rocdl.barrier") unfenced_barriers.insert(match.instruction);
  }
  std::vector<Obligation> obligations;
  for (const BarrierMatch& match : matches) {
    if (unfenced_barriers.contains(match.instruction) ||
        code.instructions[match.instruction].kind == Kind::BarrierWait)
      continue;
    obligations.push_back(
        {.origin = {.rule = Rule::MmLdsbar,
                    .kind = "fence",
                    .message = "an LDS access from before a fenced barrier is pending",
                    .source_line = get_origin(match).line},
         .point = getPointBefore(code, match.instruction),
         .requirement =
             CounterBound{{{code.family->getCounter(Queue::Lds), 0}}, makeQueueSet(Queue::Lds)}});
  }
  return obligations;
}

uint32_t getUnknownLine(const llvm::Instruction&) { return 0; }

void checkIntrinsics(const Family& family, const ExpectedBarrierEvents& expected_events,
                     const llvm::Function& kernel, const MlirModule& lowered,
                     const Program& program, Harness& harness) {
  const std::vector<WaveOperation> actual_events =
      collectBarrierEvents(kernel, family, getUnknownLine).value_or(std::vector<WaveOperation>());
  size_t next_index = 0;
  for (const auto [region, origins] : llvm::zip(expected_events.regions, expected_events.origins)) {
    for (const auto [event, origin] : llvm::zip(region.events, origins)) {
      const size_t index = next_index++;
      if (index < actual_events.size() && actual_events[index].event == event) continue;
      return harness.reportFinding({"barrier-intrinsic", {std::string(origin.name)}}, [&] {
        return Finding{
            .rule = Rule::BarOrder,
            .violation = makeProgramNote(
                origin.line, "this is not lowered to the intrinsic for " + toString(event)),
            .output = makeLoweredOutput(lowered, program.options)};
      });
    }
  }
}

// A protocol that cannot hang or race in the source must not do so in the machine code.
std::optional<Finding> findProtocolViolation(const llvm::Function& kernel, const Program& program,
                                             const Function& code, Harness& harness) {
  const auto mark_unchecked = [&](const std::string& reason) {
    harness.markUnchecked(reason);
    return std::nullopt;
  };
  if (!program.attributes.contains("roles")) return std::nullopt;
  // As %trips, the value 3 gives three iterations. As %flags, it takes the first two branches.
  const std::optional<WaveTraces> traces = runWaves(
      kernel, *code.family, {kProtocolWaveCount, code.modes.wave32 ? 32U : 64U, 3}, getUnknownLine);
  const std::optional<Protocol> compiled =
      traces ? extractCompiledProtocol(code, *traces) : std::nullopt;
  if (!compiled) return mark_unchecked("the path of a wave cannot be determined");
  constexpr size_t kMaxStates = 100'000;
  const ProtocolResult source_result = exploreProtocol(traces->protocol, kMaxStates);
  const ProtocolResult code_result = exploreProtocol(*compiled, kMaxStates);
  if (!source_result || !code_result) return mark_unchecked("the protocol has too many states");
  if (*source_result)
    return mark_unchecked("the source's own protocol is wrong: " + (*source_result)->message);
  harness.recordRuleCoverage(Rule::BarHang, *code.family);
  if (code.hasKind(Kind::BarrierInit)) harness.recordRuleCoverage(Rule::BarUb, *code.family);
  if (!*code_result) return std::nullopt;
  Finding finding = makeProtocolFinding(**code_result, Document::Output);
  if (program.attributes.contains("loop")) finding.signature.attributes.insert("loop");
  return finding;
}

void recordFeatures(const Family& family, const ExpectedBarrierEvents& expected_events,
                    Harness& harness) {
  for (size_t region_index = 0; region_index < expected_events.regions.size(); ++region_index) {
    size_t previous_kind = region_index == 0 ? 0 : 1;
    for (size_t event_index = 0; event_index < expected_events.origins[region_index].size();
         ++event_index) {
      const BarrierEvent event = expected_events.regions[region_index].events[event_index];
      // 0 and 1 denote the start of the function and of a marked region.
      const size_t operation_kind =
          2 + getBarrierOperationIndex(expected_events.origins[region_index][event_index].name);
      harness.recordFeature(FeatureKind::Barrier, getFamilyIndex(family),
                            std::exchange(previous_kind, operation_kind), operation_kind, event.id);
    }
  }
}

std::vector<Finding> checkFinalCode(const FunctionResult& function,
                                    const ExpectedBarrierEvents& expected_events,
                                    const llvm::Function& kernel, const Program& program,
                                    Harness& harness) {
  const Function& code = function.code;
  if (std::optional<Finding> finding = findUnsupportedBarrier(code)) return {std::move(*finding)};
  if (llvm::any_of(code.instructions,
                   [](const Instruction& instruction) { return instruction.hasFlag(kIdInM0); })) {
    harness.markUnchecked("the m0 of a barrier event is unknown");
    return {};
  }
  const BarrierOrder order = checkBarrierOrder(code, expected_events.regions);
  std::vector<Finding> findings;
  findings.reserve(order.mismatches.size());
  for (const BarrierMismatch& mismatch : order.mismatches)
    findings.push_back(
        makeMismatchFinding(mismatch, expected_events, program.options.global_isel, code));
  if (!order.matches.empty()) harness.recordRuleCoverage(Rule::BarOrder, *code.family);

  const std::vector<Obligation> obligations =
      deriveLdsObligations(order.matches, expected_events, code);
  if (!obligations.empty()) harness.recordRuleCoverage(Rule::MmLdsbar, *code.family);
  findings.append_range(validateObligations(code, obligations, function.case_attributes));
  if (!order.mismatches.empty()) return findings;
  if (std::optional<Finding> finding = findProtocolViolation(kernel, program, code, harness))
    findings.push_back(std::move(*finding));
  return findings;
}

std::optional<LoweredKernel> checkAndLowerBarriers(const Program& program, Harness& harness) {
  ++harness.getResult().case_count;
  const Target& target = *program.options.target;
  const Family& family = *target.family;
  Toolchain& toolchain = harness.getToolchain();
  std::optional<MlirModule> module = parseAndCheckRoundTrip(program, harness);
  if (!module) return std::nullopt;
  if (program.options.canonicalize) {
    std::vector<SourceOp> before = module->liftOps();
    module = harness.unwrapResult(
        toolchain.runMlirStep(std::move(*module), MlirStep::Canonicalize, target));
    if (!module) return std::nullopt;
    checkCanonicalization(family, std::move(before), *module, harness);
  }
  ExpectedBarrierEvents expected_events = computeExpectedEvents(family, module->liftOps());
  recordFeatures(family, expected_events, harness);

  module = harness.unwrapResult(toolchain.runMlirStep(std::move(*module), MlirStep::Lower, target));
  if (!module) return std::nullopt;
  auto context = std::make_shared<llvm::LLVMContext>();
  auto translated = harness.unwrapResult(module->translateToLlvmIr(*context));
  if (!translated || (*translated)->empty()) return std::nullopt;
  // The context deletes its modules.
  const llvm::Function& kernel = translated->release()->getFunctionList().front();
  checkIntrinsics(family, expected_events, kernel, *module, program, harness);
  return LoweredKernel{std::move(*module),
                       [&, expected_events = std::move(expected_events),
                        context = std::move(context)](const FunctionResult& function) {
                         return checkFinalCode(function, expected_events, kernel, program, harness);
                       }};
}

void checkBarriersProgram(const Program& program, Harness& harness) {
  checkKernel(program, checkAndLowerBarriers, harness);
}

void checkBarriersBatch(std::span<const Input> inputs, Harness& harness) {
  checkKernels(inputs, generateBarriers, checkAndLowerBarriers, harness);
}

}  // namespace

const FuzzTarget kBarriersTarget = {.name = "barriers",
                                    .language = Language::Mlir,
                                    .stage = CompilerStage::Backend,
                                    .max_records = kMaxKernelRecords,
                                    .weight = 2,
                                    .decode_input = generateBarriers,
                                    .check_program = checkBarriersProgram,
                                    .check_batch = checkBarriersBatch,
                                    .external_batch_size = 40,
                                    .batch_input_count = 24,
                                    .make_command = makeCompileCommand};

}  // namespace waitfuzz
