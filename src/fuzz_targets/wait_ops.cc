// Target `wait_ops`: printing, canonicalization, lowering and the backend preserve explicit waits.
// The machine code also satisfies the hardware rules and the memory model.
#include "src/generate/wait_ops.h"

#include <algorithm>
#include <vector>

#include "src/fuzz_targets/fuzz_target.h"
#include "src/fuzz_targets/mlir_pipeline.h"
#include "src/fuzz_targets/round_trip.h"
#include "src/toolchain/commands.h"
#include "src/validate/code_findings.h"
#include "src/validate/validate_lowering.h"
#include "src/validate/validate_mlir_waits.h"

namespace waitfuzz {
namespace {

std::optional<MlirModule> lowerModule(const MlirModule& source, const Program& program,
                                      bool canonicalize, Harness& harness) {
  const Target& target = *program.options.target;
  std::optional<MlirModule> module = source.cloneModule();
  if (canonicalize) {
    module = harness.unwrapResult(
        harness.getToolchain().runMlirStep(std::move(*module), MlirStep::Canonicalize, target));
    if (!module) return std::nullopt;
  }
  return harness.unwrapResult(
      harness.getToolchain().runMlirStep(std::move(*module), MlirStep::Lower, target));
}

// Each wait sequence that a marker follows must hold at that marker in the machine code.
std::vector<Finding> checkFinalWaits(std::span<const WaitSequence> sequences, bool is_canonicalized,
                                     const FunctionResult& function, Harness& harness) {
  std::vector<Obligation> obligations;
  for (const WaitSequence& sequence : sequences) {
    if (sequence.next_op->role != SourceOp::Role::Marker) continue;
    const std::vector<uint32_t> markers = findMarker(function.code, sequence.next_op->immediate);
    if (markers.empty()) harness.markUnchecked("a marker is not in the final code");
    const Wait& wait = is_canonicalized ? sequence.canonical_wait : sequence.lowered_wait;
    for (const uint32_t index : markers) {
      Obligation& obligation = obligations.emplace_back(
          makeWaitObligation(getPointBefore(function.code, index), wait, /*is_soft=*/false));
      obligation.origin.rule = Rule::MlirMean;
      obligation.origin.source_line = sequence.waits.front().line;
      // The scalar loads read constants, which the backend may move past a wait.
      std::get<CounterBound>(obligation.requirement).queues &= ~makeQueueSet(Queue::Scalar);
    }
  }
  return validateObligations(function.code, obligations, function.case_attributes);
}

void recordWaitCoverage(const Family& family, std::span<const WaitSequence> sequences,
                        Harness& harness) {
  for (const WaitSequence& sequence : sequences) {
    for (const Counter counter : kCounters) {
      if (!sequence.lowered_wait.waitsOn(counter)) continue;
      harness.recordFeature(FeatureKind::Run, getFamilyIndex(family), counter,
                            std::min<size_t>(sequence.waits.size(), 3));
      harness.recordRuleCoverage(Rule::MlirMean, family);
      harness.recordRuleCoverage(Rule::MlirCanon, family);
    }
  }
}

std::optional<LoweredKernel> checkAndLowerWaitOps(const Program& program, Harness& harness) {
  ++harness.getResult().case_count;
  const std::optional<MlirModule> source = parseAndCheckRoundTrip(program, harness);
  if (!source) return std::nullopt;
  std::optional<MlirModule> plain = lowerModule(*source, program, false, harness);
  std::optional<MlirModule> canonical =
      plain ? lowerModule(*source, program, true, harness) : std::nullopt;
  if (!canonical) return std::nullopt;

  const auto ops = std::make_shared<const std::vector<SourceOp>>(source->liftOps());
  const std::vector<SourceOp> lowered_ops = plain->liftOps();
  MlirWaitResult result = validateMlirWaits(
      program.options.getFamily(), *ops, canonical->liftOps(), [&](const SourceOp& request) {
        return std::vector(std::from_range, getOpsFromLine(lowered_ops, request.line));
      });
  const auto make_output = [&](bool is_canonicalized) {
    CompileOptions options = program.options;
    options.canonicalize = is_canonicalized;
    return makeLoweredOutput(is_canonicalized ? *canonical : *plain, options);
  };
  harness.reportFindings(std::move(result.lowering_findings), [&] { return make_output(false); });
  harness.reportFindings(std::move(result.canonicalization_findings),
                         [&] { return make_output(true); });
  recordWaitCoverage(program.options.getFamily(), result.sequences, harness);

  // The sequences point into `ops`.
  return LoweredKernel{std::move(program.options.canonicalize ? *canonical : *plain),
                       [ops, sequences = std::move(result.sequences), &program,
                        &harness](const FunctionResult& function) {
                         return checkFinalWaits(sequences, program.options.canonicalize, function,
                                                harness);
                       }};
}

void checkWaitOpsProgram(const Program& program, Harness& harness) {
  checkKernel(program, checkAndLowerWaitOps, harness);
}

void checkWaitOpsBatch(std::span<const Input> inputs, Harness& harness) {
  checkKernels(inputs, generateWaitOps, checkAndLowerWaitOps, harness);
}

}  // namespace

const FuzzTarget kWaitOpsTarget = {.name = "wait_ops",
                                   .language = Language::Mlir,
                                   .stage = CompilerStage::Backend,
                                   .max_records = kMaxKernelRecords,
                                   .weight = 2,
                                   .decode_input = generateWaitOps,
                                   .check_program = checkWaitOpsProgram,
                                   .check_batch = checkWaitOpsBatch,
                                   .external_batch_size = 40,
                                   .batch_input_count = 24,
                                   .make_command = makeCompileCommand};

}  // namespace waitfuzz
