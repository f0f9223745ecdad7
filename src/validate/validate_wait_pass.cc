#include "src/validate/validate_wait_pass.h"

#include <algorithm>
#include <utility>

#include "oracles/analyze.h"
#include "oracles/rule_coverage.h"
#include "src/lift/machine_function.h"
#include "src/validate/code_findings.h"

namespace waitfuzz {
namespace {

// The pass only inserts instructions and rewrites waits, so each other instruction of `input` is
// found in `output` by its opcode and results. A wait must hold at the next such instruction.
std::vector<Obligation> deriveWaitObligations(const Function& input, const Function& output) {
  const auto is_same_instruction = [&](const Instruction& a, const Instruction& b) {
    return a.opcode == b.opcode && a.immediate == b.immediate &&
           std::ranges::equal(input.getWrites(a), output.getWrites(b), {}, &RegisterRange::first,
                              &RegisterRange::first);
  };
  std::vector<Obligation> obligations;
  for (uint32_t block_index = 0; block_index < input.blocks.size(); ++block_index) {
    const Block& input_block = input.blocks[block_index];
    const Block& output_block = output.blocks[block_index];
    uint32_t position = output_block.begin;
    uint32_t first_wait = input_block.begin;
    for (uint32_t i = input_block.begin; i <= input_block.end; ++i) {
      const Instruction* next = i < input_block.end ? &input.instructions[i] : nullptr;
      if (next != nullptr && (next->kind == Kind::Wait || next->kind == Kind::Nop)) continue;
      while (position < output_block.end &&
             (next == nullptr || !is_same_instruction(*next, output.instructions[position])))
        ++position;
      if (next != nullptr && next->kind == Kind::End) break;  // END-WAIT
      // After scalar stores, the pass inserts its own write-back before the return.
      const bool has_write_back = next != nullptr && next->kind == Kind::Return &&
                                  position > output_block.begin &&
                                  output.instructions[position - 1].class_name == "scalar-cache";
      const ProgramPoint point{block_index,
                               std::min(position, output_block.end) - (has_write_back ? 1 : 0)};
      for (; first_wait < i; ++first_wait) {
        const Instruction& wait = input.instructions[first_wait];
        if (wait.wait.empty()) continue;
        obligations.push_back(makeWaitObligation(point, wait.wait, wait.hasFlag(kIsSoftWait)));
        obligations.back().origin.source_line = first_wait + 1;
      }
      first_wait = i + 1;
      ++position;
    }
  }
  return obligations;
}

// The machine verifier costs more than the pass, so this is the only structural check.
std::optional<Finding> findCodeAfterExit(const Function& function) {
  for (const Block& block : function.blocks) {
    for (uint32_t i = block.begin; i + 1 < block.end; ++i) {
      const Instruction& instruction = function.instructions[i];
      if (instruction.kind != Kind::End && instruction.kind != Kind::Return) continue;
      return Finding{
          .rule = Rule::GenValid,
          .level = Level::Crash,
          .violation = makeOutputNote(
              function.instructions[i + 1].line,
              "the pass inserts this after a terminator, which fails the machine verifier"),
          .signature = {"code-after-exit", {std::string(instruction.class_name)}}};
    }
  }
  return std::nullopt;
}

CaseAttributes computeInputAttributes(const Function& input, const MachineKernel& kernel) {
  CaseAttributes attributes = computeCaseAttributes(kernel.getOptions());
  if (std::ranges::any_of(input.instructions, [](const Instruction& instruction) {
        return instruction.kind == Kind::Wait && !instruction.hasFlag(kIsSoftWait);
      }))
    attributes.insert(kInputWait);
  if ((input.flags & kIsSoftWait) != 0) attributes.insert(kSoftWait);
  if (kernel.expandsWaits()) attributes.insert(kExpandedWaits);
  return attributes;
}

// `output` has the corresponding function selected.
FunctionResult validateOutputFunction(const Function& input, const MachineKernel& output,
                                      const ValidationOptions& options) {
  FunctionResult result{.name = output.getFunctionName().str(),
                        .instruction_count = input.instructions.size(),
                        .code = output.liftFunction()};
  const Function& code = result.code;
  for (uint32_t line = 0; Instruction& instruction : result.code.instructions)
    instruction.line = ++line;
  if (!code.unchecked_reason.empty() || code.blocks.size() != input.blocks.size()) {
    result.unchecked_reasons = {code.unchecked_reason.empty()
                                    ? "the pass changed the number of blocks"
                                    : code.unchecked_reason};
    return result;
  }
  if (std::optional<Finding> finding = findCodeAfterExit(code)) {
    result.findings = {std::move(*finding)};
    return result;
  }
  result.case_attributes = computeInputAttributes(input, output);
  // The pass must be correct whatever the branch conditions and EXEC are, so no path is pruned.
  const AnalysisResult analysis = analyzeFunction(code, {.prunes_paths = false});
  if (options.on_analysis) options.on_analysis(code, analysis.pending_queues);
  if (!analysis.unresolved_hazards.empty())
    result.unchecked_reasons = {describeHazard(analysis.unresolved_hazards.front())};
  result.findings = makeHazardFindings(analysis, result.case_attributes);
  const std::vector<Obligation> obligations = deriveWaitObligations(input, code);
  result.findings.append_range(validateObligations(code, obligations, result.case_attributes));
  if (options.computes_rule_coverage) {
    result.covered_rules = findCoveredRules(removeWaits(input));
    if (!obligations.empty()) result.covered_rules.insert(Rule::CntWait);
  }
  return result;
}

}  // namespace

Finding WaitPassResult::resolveLines(Finding finding, const FunctionResult& function,
                                     llvm::StringRef input_mir) const {
  const auto get_line = [](const std::vector<uint32_t>& lines, uint32_t ordinal) {
    return ordinal <= lines.size() ? lines[ordinal - 1] : 0;
  };
  finding.output = {Language::Mir, output->printMir()};
  const std::vector<uint32_t> output_lines =
      findInstructionLines(function.name, finding.output.text);
  remapOutputLines(finding, [&](uint32_t ordinal) { return get_line(output_lines, ordinal); });
  for (Note& note : finding.notes) {
    if (note.location.document == Document::Program)
      note.location.line =
          get_line(findInstructionLines(function.name, input_mir), note.location.line);
  }
  return finding;
}

llvm::Expected<WaitPassResult> validateWaitPass(std::shared_ptr<MachineKernel> kernel,
                                                Toolchain& toolchain,
                                                const ValidationOptions& options) {
  llvm::SmallVector<Function, 1> inputs;
  for (size_t i = 0; i < kernel->size(); ++i)
    inputs.push_back(kernel->selectFunction(i).liftFunction());
  WaitPassResult result;
  if (llvm::Error error = toolchain.insertWaits(std::move(kernel)).moveInto(result.output))
    return error;
  if (result.output->size() != inputs.size())
    return llvm::createStringError("the pass changed the number of functions");
  for (size_t i = 0; i < inputs.size(); ++i)
    result.functions.push_back(
        validateOutputFunction(inputs[i], result.output->selectFunction(i), options));
  return result;
}

llvm::Expected<WaitPassResult> validateWaitPass(const Program& program, Toolchain& toolchain,
                                                const ValidationOptions& options) {
  // Each failed iteration removes an opcode that the toolchain's release does not have in this
  // form.
  while (true) {
    const std::string text = toolchain.removeUnsupportedOpcodes(program.text, program.options);
    auto kernel = MachineKernel::parseMir(text, program.options);
    if (!kernel) return makeUnreadableError(kernel.takeError());
    llvm::Expected<WaitPassResult> result =
        validateWaitPass(std::move(*kernel), toolchain, options);
    if (result) {
      result->input_text = text;
      return result;
    }
    if (toolchain.removeUnsupportedOpcodes(program.text, program.options) != text) {
      llvm::consumeError(result.takeError());
    } else if (text == program.text || result.errorIsA<CompilerCrash>()) {
      return result;
    } else {
      return llvm::make_error<UnsupportedProgram>(llvm::toString(result.takeError()));
    }
  }
}

}  // namespace waitfuzz
