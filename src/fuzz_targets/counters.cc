// Target `counters`: each amdgpu.memory_counter_wait is lowered to the requested wait, and the
// reference encoder, MLIR and the backend agree on its encoding.
#include <bit>
#include <vector>

#include "src/fuzz_targets/backend_encoding.h"
#include "src/fuzz_targets/fuzz_target.h"
#include "src/fuzz_targets/mlir_pipeline.h"
#include "src/generate/requests.h"
#include "src/toolchain/commands.h"
#include "src/validate/validate_lowering.h"

namespace waitfuzz {
namespace {

void recordFeatures(const Family& family, const WaitRequest& request, const Wait& actual,
                    Harness& harness) {
  unsigned operand_mask = 0;
  for (WaitOperand operand : kWaitOperands)
    operand_mask = operand_mask << 1 | (request[operand] ? 1 : 0);
  harness.recordFeature(FeatureKind::Run, getFamilyIndex(family), operand_mask);
  for (WaitOperand operand : kWaitOperands) {
    const std::optional<int32_t> value = request[operand];
    const std::optional<Counter> counter = getCounter(family, operand);
    if (!value || !counter) continue;
    harness.recordFeature(FeatureKind::Operand, getFamilyIndex(family), operand,
                          std::bit_width(static_cast<uint32_t>(*value)), actual.waitsOn(*counter));
  }
}

// Lowers `ops` in one run. `may_reject` is set if they name a counter that the target lacks.
void checkRequestLowering(const CompileOptions& options, std::span<const SourceOp> ops,
                          bool may_reject, Harness& harness) {
  const Family& family = options.getFamily();
  std::vector<WaitRequest> requests;
  requests.reserve(ops.size());
  for (const SourceOp& op : ops) requests.push_back(op.request);
  const std::optional<MlirModule> module = harness.unwrapResult(
      harness.getToolchain().runMlirStep(MlirModule::buildFromRequests(requests), MlirStep::Lower,
                                         *options.target),
      may_reject, ops.size());
  if (!module) return;

  const std::vector<SourceOp> lowered = module->liftOps();
  const auto report_finding = [&](Signature signature, llvm::function_ref<Finding()> make_finding) {
    harness.reportFinding(std::move(signature), [&] {
      Finding finding = make_finding();
      finding.output = makeLoweredOutput(*module, options);
      return finding;
    });
  };
  std::vector<EncodingCase> encodings;

  for (size_t i = 0; i < ops.size(); ++i) {
    const std::span<const SourceOp> emitted = getOpsFromLine(lowered, kFirstRequestLine + i);
    const std::optional<Wait> actual = computeCombinedWait(family, emitted);
    if (!actual) continue;
    validateLowering(family, ops[i], emitted, *actual, report_finding);
    harness.recordRuleCoverage(Rule::MlirMean, family);
    recordFeatures(family, requests[i], *actual, harness);
    for (const SourceOp& op : emitted) {
      if (op.role != SourceOp::Role::Wait) continue;
      if (const auto found = getWaitInstruction(family, op))
        encodings.push_back({*found, ops[i].line});
    }
    for (const WaitInstruction instruction :
         encodeWait(family, computeRequestedWait(family, requests[i]))) {
      encodings.push_back({instruction, ops[i].line});
    }
  }
  checkBackendEncoding(*options.target, encodings, harness);
}

void checkRequests(const CompileOptions& options, std::vector<SourceOp> ops, Harness& harness) {
  harness.getResult().case_count += ops.size();
  harness.getResult().instruction_count += ops.size();
  // One rejected request would fail the whole run, so each that may be rejected is lowered
  // separately.
  std::erase_if(ops, [&](const SourceOp& op) {
    if (!hasUnsupportedOperand(options.getFamily(), op.request)) return false;
    checkRequestLowering(options, {&op, 1}, /*may_reject=*/true, harness);
    return true;
  });
  if (!ops.empty()) checkRequestLowering(options, ops, /*may_reject=*/false, harness);
}

CompileOptions getCompileOptions(const Input& input) {
  return {.target = input.getMlirOptions().target};
}

Program decodeCountersInput(const Input& input) {
  return {getCompileOptions(input), toMlir(generateRequests(input))};
}

void checkCountersProgram(const Program& program, Harness& harness) {
  const std::optional<MlirModule> module =
      harness.unwrapParseResult(MlirModule::parseText(program.text));
  if (!module) return;
  std::vector<SourceOp> ops = module->liftOps();
  std::erase_if(ops, [](const SourceOp& op) { return op.role != SourceOp::Role::Request; });
  const auto is_invalid = [&](const SourceOp& op) {
    return hasUnsupportedOperand(program.options.getFamily(), op.request);
  };
  const bool has_no_valid_request = !ops.empty() && std::ranges::all_of(ops, is_invalid);
  checkRequests(program.options, std::move(ops), harness);
  if (has_no_valid_request && harness.getResult().findings.empty()) {
    harness.recordError(llvm::make_error<InvalidProgram>(
        "each wait names a counter that " + std::string(program.options.target->name) + " lacks"));
  }
}

void checkCountersInput(const Input& input, Harness& harness) {
  std::vector<SourceOp> ops;
  uint32_t line = kFirstRequestLine;
  for (const WaitRequest& request : generateRequests(input)) {
    ops.push_back({.role = SourceOp::Role::Request, .line = line++, .request = request});
  }
  checkRequests(getCompileOptions(input), std::move(ops), harness);
}

}  // namespace

const FuzzTarget kCountersTarget = {.name = "counters",
                                    .language = Language::Mlir,
                                    .stage = CompilerStage::MlirLowering,
                                    .max_records = kMaxRequests,
                                    .weight = 1,
                                    .decode_input = decodeCountersInput,
                                    .check_program = checkCountersProgram,
                                    .check_input = checkCountersInput,
                                    .make_command = makeCompileCommand};

}  // namespace waitfuzz
