// Target `codegen`: the whole backend leaves no register hazard, and satisfies the obligations of
// its source.

#include "src/fuzz_targets/batch.h"
#include "src/fuzz_targets/coverage_features.h"
#include "src/fuzz_targets/fuzz_target.h"
#include "src/generate/ir_program.h"
#include "src/toolchain/commands.h"
#include "src/toolchain/tools.h"
#include "src/validate/validate_compilation.h"

namespace waitfuzz {
namespace {

Program decodeCodegenInput(const Input& input) { return decodeCodegen({&input, 1}); }

// Counts no case if it returns an error.
llvm::Error tryCheckCodegenProgram(const Program& program, Harness& harness) {
  llvm::Expected<Compilation> compilation =
      compileProgram({program.text, false, program.options}, harness.getToolchain());
  if (!compilation) return compilation.takeError();
  const std::string& assembly = compilation->output.assembly;
  auto functions =
      validateCompilation(*compilation, makeValidationOptions(harness, FeatureGranularity::Coarse));
  if (functions && functions->empty()) functions = llvm::createStringError("it has no function");
  if (!functions) {
    llvm::Error error = harness.reportInvalidAssembly(assembly, functions.takeError(), program);
    if (!error) ++harness.getResult().case_count;
    return error;
  }
  for (FunctionResult& function : *functions) {
    ++harness.getResult().case_count;
    harness.recordFunction(function);
    harness.reportFindings(std::move(function.findings),
                           [&] { return CompilerOutput{Language::Assembly, assembly}; });
  }
  // Guides the engine to each pair of constructs.
  size_t previous_hash = 0;
  for (const std::string& attribute : program.attributes) {
    const size_t hash = std::hash<std::string>()(attribute);
    harness.recordFeature(FeatureKind::Operand, std::exchange(previous_hash, hash), hash);
  }
  return llvm::Error::success();
}

void checkCodegenProgram(const Program& program, Harness& harness) {
  if (harness.skipIfIgnoredCrash(program.attributes) ||
      harness.skipIfUnsupportedTarget(*program.options.target))
    return void(++harness.getResult().case_count);
  harness.countFailedCases(tryCheckCodegenProgram(program, harness));
}

void checkCodegenBatch(std::span<const Input> all_inputs, Harness& harness) {
  std::vector<Input> inputs;
  std::set<std::string> shared_attributes;
  for (const Input& input : all_inputs) {
    const Program single_program = decodeCodegenInput(input);
    if (harness.skipIfIgnoredCrash(single_program.attributes) ||
        harness.skipIfUnsupportedTarget(*single_program.options.target))
      continue;
    if (inputs.empty()) shared_attributes = single_program.attributes;
    std::erase_if(shared_attributes, [&](const std::string& attribute) {
      return !single_program.attributes.contains(attribute);
    });
    inputs.push_back(input);
  }
  harness.getResult().case_count += all_inputs.size() - inputs.size();
  const auto try_check = [&](size_t first, size_t count) {
    Program program = decodeCodegen(std::span(inputs).subspan(first, count));
    // A failure of the whole module is described by the attributes that all of its functions share.
    program.attributes = shared_attributes;
    return tryCheckCodegenProgram(program, harness);
  };
  if (!inputs.empty()) checkInHalves(inputs.size(), try_check, harness);
}

}  // namespace

Program decodeCodegen(std::span<const Input> inputs) {
  return generateIr(inputs, [](const CompileOptions& options, const std::string& construct,
                               const std::function<std::string()>& make_sample) {
    return getTestedToolchain().isConstructSupported(*options.target, construct, make_sample);
  });
}

const FuzzTarget kCodegenTarget = {.name = "codegen",
                                   .language = Language::Ir,
                                   .stage = CompilerStage::Backend,
                                   .function_name = "k0",
                                   .max_records = kMaxIrRecords,
                                   .weight = 10,
                                   .decode_input = decodeCodegenInput,
                                   .check_program = checkCodegenProgram,
                                   .check_batch = checkCodegenBatch,
                                   .external_batch_size = 80,
                                   .batch_input_count = 24,
                                   .make_command = makeBackendCommand};

}  // namespace waitfuzz
