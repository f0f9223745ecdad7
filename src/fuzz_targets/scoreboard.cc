// Target `scoreboard`: the scoreboard and the simulator agree. It tests waitfuzz, not LLVM, on the
// input programs of `pass`, which contain only randomly generated waits.
#include "src/fuzz_targets/fuzz_target.h"
#include "src/fuzz_targets/oracle_comparison.h"
#include "src/generate/machine_program.h"
#include "src/lift/machine_function.h"

namespace waitfuzz {
namespace {

constexpr size_t kMaxRecords = 24;

void checkKernel(const MachineKernel& kernel, Harness& harness) {
  Function function = kernel.liftFunction();
  harness.getResult().instruction_count += function.instructions.size();
  static Scoreboard scoreboard;
  const OracleComparison comparison = compareOracles(function, scoreboard);
  if (!comparison.is_simulated) return harness.markUnchecked("too many states to simulate");
  for (const Hazard& hazard : comparison.hazards) {
    harness.recordFeature(
        FeatureKind::Issue, getFamilyIndex(*function.family),
        hazard.pending_access.getPrimaryQueue(), hazard.pending_access.pending_kind,
        function.instructions[hazard.consumer].kind,
        hazard.needed[function.family->getCounter(hazard.pending_access.getPrimaryQueue())]);
  }
  if (comparison.mismatch.empty()) return;
  harness.reportFinding(
      {"oracles-disagree", {std::string(function.instructions[comparison.instruction].class_name)}},
      [&] {
        CompilerOutput output{Language::Mir, kernel.printMir()};
        assignLineNumbers(function, kernel.getFunctionName(), output.text);
        return Finding{
            .rule = Rule::OrdGen,
            .violation = makeOutputNote(function.instructions[comparison.instruction].line,
                                        std::string(comparison.mismatch)),
            .output = std::move(output)};
      });
}

Program decodeScoreboardInput(const Input& input) {
  const MachineProgram program = generateMachineProgram(input, kMaxRecords);
  return {program.options, MachineKernel::buildKernel(program)->printMir()};
}

void checkScoreboardProgram(const Program& program, Harness& harness) {
  ++harness.getResult().case_count;
  if (auto kernel =
          harness.unwrapParseResult(MachineKernel::parseMir(program.text, program.options)))
    checkKernel(**kernel, harness);
}

void checkScoreboardInput(const Input& input, Harness& harness) {
  ++harness.getResult().case_count;
  checkKernel(*MachineKernel::buildKernel(generateMachineProgram(input, kMaxRecords)), harness);
}

std::string makeReproShellCommand(const CompileOptions&, const std::string&) {
  return "waitfuzz repro .";
}

}  // namespace

const FuzzTarget kScoreboardTarget = {.name = "scoreboard",
                                      .language = Language::Mir,
                                      .stage = CompilerStage::None,
                                      .max_records = kMaxRecords,
                                      .weight = 1,
                                      .decode_input = decodeScoreboardInput,
                                      .check_program = checkScoreboardProgram,
                                      .check_input = checkScoreboardInput,
                                      .make_command = makeReproShellCommand};

}  // namespace waitfuzz
