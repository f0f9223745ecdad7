// Target `pass`: si-insert-waitcnts leaves no register hazard, and preserves each wait of its
// input.
#include <utility>

#include "src/fuzz_targets/batch.h"
#include "src/fuzz_targets/coverage_features.h"
#include "src/fuzz_targets/fuzz_target.h"
#include "src/generate/machine_program.h"
#include "src/toolchain/commands.h"
#include "src/toolchain/mir_text.h"
#include "src/validate/validate_wait_pass.h"

namespace waitfuzz {
namespace {

void reportResult(WaitPassResult& result, llvm::function_ref<std::string()> get_input_mir,
                  Harness& harness) {
  harness.getResult().case_count += result.functions.size();
  for (FunctionResult& function : result.functions) {
    harness.recordFunction(function);
    for (Finding& finding : function.findings) {
      harness.reportFinding(std::move(finding.signature), [&] {
        return result.resolveLines(std::move(finding), function, get_input_mir());
      });
    }
  }
}

std::set<std::string> computeAttributes(const MachineProgram& program) {
  std::set<std::string> attributes = {std::string(program.options.getFamily().getName())};
  for (const std::vector<MachineOp>& block : program.blocks) {
    for (const MachineOp& op : block) {
      attributes.emplace(op.wait_format != nullptr ? op.wait_format->mnemonic : op.opcode);
    }
  }
  return attributes;
}

// Computing the attributes is as slow as the pass, and the signature of such a crash always
// includes its family.
bool skipIfIgnoredCrash(const MachineProgram& program, Harness& harness) {
  return harness.hasIgnoredCrashAttribute(program.options.getFamily().getName()) &&
         harness.skipIfIgnoredCrash(computeAttributes(program));
}

Program decodePassInput(const Input& input) {
  const MachineProgram program = generateMachineProgram(input);
  return {program.options, MachineKernel::buildKernel(program)->printMir(),
          computeAttributes(program)};
}

llvm::Error tryCheckPassProgram(const Program& program, Harness& harness) {
  llvm::Expected<WaitPassResult> result = validateWaitPass(
      program, harness.getToolchain(), makeValidationOptions(harness, FeatureGranularity::Fine));
  if (!result) return result.takeError();
  harness.getResult().is_unsupported |= result->input_text != program.text;
  reportResult(*result, [&] { return result->input_text; }, harness);
  return llvm::Error::success();
}

void checkPassProgram(const Program& program, Harness& harness) {
  if (harness.skipIfUnsupportedTarget(*program.options.target))
    return void(++harness.getResult().case_count);
  harness.countFailedCases(tryCheckPassProgram(program, harness));
}

void checkPassInput(const Input& input, Harness& harness) {
  if (!harness.getToolchain().isLinked()) {
    const Program program = decodePassInput(input);
    return harness.skipIfIgnoredCrash(program.attributes) ? void(++harness.getResult().case_count)
                                                          : checkPassProgram(program, harness);
  }
  const MachineProgram program = generateMachineProgram(input);
  if (skipIfIgnoredCrash(program, harness)) return void(++harness.getResult().case_count);
  llvm::Expected<WaitPassResult> result =
      validateWaitPass(MachineKernel::buildKernel(program), harness.getToolchain(),
                       makeValidationOptions(harness, FeatureGranularity::Fine));
  if (!result) return harness.countFailedCases(result.takeError());
  reportResult(*result, [&] { return decodePassInput(input).text; }, harness);
}

void checkPassBatch(std::span<const Input> inputs, Harness& harness) {
  if (harness.getToolchain().isLinked()) {
    // Consecutive inputs for the same GPU keep its tables in the CPU cache.
    for (const Input& input : inputs) checkPassInput(input, harness);
    return;
  }
  const CompileOptions options = generateMachineProgram(inputs.front()).options;
  std::vector<std::string> files;
  for (const Input& input : inputs) {
    const MachineProgram program = generateMachineProgram(input);
    if (skipIfIgnoredCrash(program, harness) || harness.skipIfUnsupportedTarget(*options.target)) {
      ++harness.getResult().case_count;
    } else {
      files.push_back(MachineKernel::buildKernel(program)->printMir());
    }
  }
  const auto try_check = [&](size_t first, size_t count) {
    return tryCheckPassProgram({options, joinMir(std::span(files).subspan(first, count))}, harness);
  };
  if (!files.empty()) checkInHalves(files.size(), try_check, harness);
}

}  // namespace

const FuzzTarget kPassTarget = {.name = "pass",
                                .language = Language::Mir,
                                .stage = CompilerStage::WaitPass,
                                .max_records = kMaxMachineRecords,
                                .weight = 4,
                                .decode_input = decodePassInput,
                                .check_program = checkPassProgram,
                                .check_input = checkPassInput,
                                .check_batch = checkPassBatch,
                                .external_batch_size = 160,
                                .batch_input_count = 8,
                                .make_command = makeInsertWaitsCommand};

}  // namespace waitfuzz
