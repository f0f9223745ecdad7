#include "src/fuzz_targets/round_trip.h"

#include <algorithm>
#include <tuple>

#include "llvm/ADT/SmallVector.h"

#include "src/fuzz_targets/fuzz_target.h"
#include "src/toolchain/commands.h"

namespace waitfuzz {
namespace {

WaitRequest readOperands(llvm::StringRef line) {
  WaitRequest request;
  for (WaitOperand operand : kWaitOperands) {
    llvm::StringRef digits = line.split(" " + std::string(getName(operand)) + "(").second;
    if (int32_t value = 0; !digits.consumeInteger(10, value)) request[operand] = value;
  }
  return request;
}

void reportMismatch(const SourceOp& op, const std::string& message, const MlirModule& module,
                    Harness& harness) {
  harness.reportFinding({"round-trip", {std::string(op.name)}}, [&] {
    return Finding{.rule = Rule::MlirText,
                   .violation = makeProgramNote(op.line, message),
                   .output = {Language::Mlir, module.printText() + "\n",
                              makeReprintCommand(getProgramFileName(Language::Mlir))}};
  });
}

}  // namespace

std::optional<MlirModule> parseAndCheckRoundTrip(const Program& program, Harness& harness) {
  std::optional<MlirModule> module = harness.unwrapParseResult(MlirModule::parseText(program.text));
  if (!module) return std::nullopt;
  const std::vector<SourceOp> ops = module->liftOps();
  llvm::SmallVector<llvm::StringRef, 256> lines;
  llvm::StringRef(program.text).split(lines, '\n');
  for (const SourceOp& op : ops) {
    if (op.role == SourceOp::Role::Request && op.line - 1 < lines.size() &&
        readOperands(lines[op.line - 1]) != op.request) {
      reportMismatch(op, "this is parsed as " + toString(op.request), *module, harness);
    }
  }

  const std::optional<MlirModule> reparsed =
      harness.unwrapResult(harness.getToolchain().runMlirStep(
          module->cloneModule(), MlirStep::Reprint, *program.options.target));
  if (!reparsed) return std::nullopt;
  harness.recordRuleCoverage(Rule::MlirText, program.options.getFamily());
  const std::vector<SourceOp> reparsed_ops = reparsed->liftOps();
  const auto get_content = [](const SourceOp& op) {
    return std::tie(op.name, op.request, op.immediate, op.barrier);
  };
  if (const auto changed =
          std::ranges::mismatch(ops, reparsed_ops, {}, get_content, get_content).in1;
      changed != ops.end()) {
    reportMismatch(*changed, "this is not the same after printing and parsing", *reparsed, harness);
  }
  return module;
}

}  // namespace waitfuzz
