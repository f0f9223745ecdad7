#include "src/triage/blame.h"

#include <map>

#include "src/lift/dump.h"
#include "src/toolchain/compilation.h"
#include "src/toolchain/tools.h"
#include "src/triage/crash.h"
#include "src/validate/validate_function.h"

namespace waitfuzz {
namespace {

using llvm::StringRef;

// Returns the pass that enforces the rule of `finding`: before it, correct code violates the rule
// too. Returns an empty string if the rule must hold after every pass.
StringRef getResponsiblePass(const Finding& finding) {
  constexpr std::pair<Rule, const char*> kPassesByRule[] = {
      {Rule::HazSgpr12, "amdgpu-wait-sgpr-hazards"},
      {Rule::HazLdsdir, "post-RA-hazard-rec"},
      {Rule::HazSmemReplay, "post-RA-hazard-rec"},
      {Rule::MsbSetreg, "amdgpu-lower-vgpr-encoding"},
      {Rule::XAtomic, kLegalizerPass},
      {Rule::BarBackoff, kWaitPass},
      {Rule::MmOrder, ""},
      {Rule::CntWait, ""}};
  if (isCodeMotion(finding.signature)) return "";
  if (finding.signature.attributes.contains("fence")) return kLegalizerPass;
  for (const auto& [rule, pass] : kPassesByRule) {
    if (finding.rule == rule) return pass;
  }
  const RuleCategory category = getRuleInfo(finding.rule).category;
  if (category == RuleCategory::Barrier || category == RuleCategory::Compiler) return "";
  return category == RuleCategory::MemoryModel ? kLegalizerPass : kWaitPass;
}

bool isEquivalentFinding(const Finding& finding, const Finding& other) {
  // A memory-model rule covers both missing waits and reordered accesses, so compare the keys.
  if (getRuleInfo(finding.rule).category == RuleCategory::MemoryModel &&
      finding.rule != Rule::CacheWbl2)
    return other.signature.key == finding.signature.key;
  if (finding.rule == Rule::MlirMean) return other.rule == Rule::CntWait;
  return other.rule == finding.rule && other.level == finding.level;
}

bool reproducesInDump(const Finding& finding, const ValidationContext& context, const MirDump& dump,
                      const MirDump& snapshot_dump) {
  const CompileOptions& options = context.compilation.job.options;
  LiftedDump lifted =
      liftDump(dump, options.getFamily(), computeModes(*options.target, options.features));
  const Snapshot snapshot = liftSnapshot(snapshot_dump);
  const FunctionResult result = validateFunction(
      context, {dump.function.str(), std::move(lifted.function)}, lifted.layout, &snapshot);
  return llvm::any_of(result.findings,
                      [&](const Finding& other) { return isEquivalentFinding(finding, other); });
}

std::string findBlamedPassInFunction(const Finding& finding, const ValidationContext& context,
                                     llvm::ArrayRef<MirDump> dumps) {
  const size_t legalizer_index =
      std::ranges::find(dumps, kLegalizerPass, &MirDump::pass) - dumps.begin();
  const StringRef responsible_pass = getResponsiblePass(finding);
  // A release without that pass never satisfies the rule.
  if (!responsible_pass.empty() && !std::ranges::contains(dumps, responsible_pass, &MirDump::pass))
    return "";
  StringRef blamed_pass;
  for (size_t i = dumps.size(); i-- > 0 && legalizer_index != 0;) {
    if (!reproducesInDump(finding, context, dumps[i], dumps[std::min(i, legalizer_index - 1)]))
      break;
    blamed_pass = dumps[i].pass;
    if (blamed_pass == responsible_pass) break;
  }
  return blamed_pass.str();
}

// Compiles `program` with the stock tools, which print the code after each pass.
llvm::Expected<Compilation> compileWithDumps(const Program& program, Language language) {
  CompileOptions options = program.options;
  options.flags.emplace_back("-print-after-all");
  if (language != Language::Mlir)
    return compileProgram({program.text, false, options}, getStockToolchain());
  llvm::Expected<MlirModule> module = MlirModule::parseText(program.text);
  for (const MlirStep step : {MlirStep::Canonicalize, MlirStep::Lower}) {
    if (module && (step == MlirStep::Lower || options.canonicalize))
      module = getStockToolchain().runMlirStep(std::move(*module), step, *options.target);
  }
  if (!module) return module.takeError();
  return compileLoweredMlir(*module, options, getStockToolchain());
}

std::string findBlamedPassInBackend(const Finding& finding, const Program& program,
                                    Language language) {
  const std::optional<Compilation> compilation =
      llvm::expectedToOptional(compileWithDumps(program, language));
  if (!compilation) return "";
  std::map<StringRef, std::vector<MirDump>> dumps_by_function;
  for (MirDump& dump : parseMirDump(compilation->output.snapshots))
    dumps_by_function[dump.function].push_back(std::move(dump));
  const ValidationOptions options;
  const ValidationContext context(*compilation, options);
  for (const auto& [name, dumps] : dumps_by_function) {
    // A member count is an operand, which the selector computes and no later pass changes.
    if (finding.signature.key == "member-count")
      return program.options.global_isel ? "instruction-select" : dumps.front().pass.str();
    if (std::string blamed_pass = findBlamedPassInFunction(finding, context, dumps);
        !blamed_pass.empty())
      return blamed_pass;
  }
  return "";
}

}  // namespace

std::string findBlamedPass(const Finding& finding, const FuzzTarget& target,
                           const Program& program) {
  const StringRef key = finding.signature.key;
  if (key == kCrashKey) return extractCrashedPass(finding.output.text);
  if (target.stage == CompilerStage::None || key.starts_with("backend-") || key == "round-trip")
    return "";
  if (target.stage == CompilerStage::WaitPass) return kWaitPass;
  if (key.starts_with("canonicalize")) return "canonicalize";
  if (finding.output.language == Language::Mlir) return "convert-amdgpu-to-rocdl";
  return findBlamedPassInBackend(finding, program, target.language);
}

}  // namespace waitfuzz
