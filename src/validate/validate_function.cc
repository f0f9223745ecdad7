#include "src/validate/validate_function.h"

#include <set>
#include <utility>

#include "oracles/analysis/mode_analysis.h"
#include "oracles/analyze.h"
#include "oracles/rule_coverage.h"
#include "src/lift/function_discovery.h"
#include "src/lift/mc.h"
#include "src/obligations/derive_obligations.h"
#include "src/validate/code_findings.h"
#include "src/validate/known_patterns.h"
#include "src/validate/validate_barriers.h"

namespace waitfuzz {
namespace {

const SourceFunction* findSourceFunction(const std::optional<Source>& source,
                                         llvm::StringRef name) {
  if (!source) return nullptr;
  name.consume_front(".L");
  const auto found = source->functions.find(name);
  return found == source->functions.end() ? nullptr : &found->second;
}

// Adds the kinds of wait that the wait pass gets as input.
CaseAttributes addInputWaitAttributes(CaseAttributes attributes, const Snapshot* snapshot) {
  if (snapshot == nullptr) return attributes;
  const auto needs_soft_wait = [](const MemoryOperand& operand) {
    return operand.is_volatile || llvm::isStrongerThanMonotonic(operand.ordering);
  };
  for (const SnapshotBlock& block : snapshot->blocks) {
    for (const SnapshotOp& op : block.ops) {
      if (op.role == SnapshotOp::Role::Wait) attributes.insert(kInputWait);
      if (op.role == SnapshotOp::Role::Fence || llvm::any_of(op.memory, needs_soft_wait))
        attributes.insert(kSoftWait);
    }
  }
  return attributes;
}

class FunctionValidator {
 public:
  FunctionValidator(const ValidationContext& context, NamedFunction function,
                    const AssemblyLayout& layout, const Snapshot* snapshot)
      : context_(context),
        job_(context.compilation.job),
        layout_(layout),
        snapshot_(snapshot),
        source_(findSourceFunction(context.source, function.name)),
        features_{source_ != nullptr ? source_->features : "", job_.options.features},
        result_{.name = std::move(function.name),
                .code = std::move(function.function),
                .case_attributes = computeCaseAttributes(job_.options)} {}

  FunctionResult validateFunction() && {
    if (code_.instructions.empty() && code_.unchecked_reason.empty()) return std::move(result_);
    if (const Target* target = source_ != nullptr ? findGpu(source_->mcpu) : nullptr;
        target != nullptr && target->family != code_.family) {
      result_.unchecked_reasons.push_back("its target-cpu is " + source_->mcpu +
                                          ", unlike the first function");
      return std::move(result_);
    }
    applySourceModes();

    if (snapshot_ != nullptr) mapping_ = mapSnapshot(*snapshot_, code_, layout_);
    std::optional<ObligationSet> obligations;
    if (mapping_) {
      applyAddressSpaces(*mapping_, getWorkgroupMode().tg_split, code_);
      obligations = deriveFunctionObligations();
      annotateInstructions(code_);
    } else {
      annotateFinalCode(code_);
    }
    if (!code_.unchecked_reason.empty())
      result_.unchecked_reasons.push_back(code_.unchecked_reason);

    checkHazards();
    if (obligations) {
      checkObligations(*obligations);
    } else if (result_.unchecked_reasons.empty()) {
      result_.unchecked_reasons.emplace_back(
          snapshot_ == nullptr ? "the compiler printed no snapshot of it, so the obligations of "
                                 "its source are not checked"
                               : "its snapshot cannot be mapped to the output, so the obligations "
                                 "of its source are not checked");
    }
    for (Finding& finding : result_.findings) matchExportReordering(code_, finding.signature);
    return std::move(result_);
  }

 private:
  void applySourceModes() {
    code_.modes.strict = context_.options.strict;
    code_.modes.xnack = features_.isEnabled("xnack");
    code_.modes.xnack_off = features_.isDisabled("xnack");
    if (source_ != nullptr && !job_.is_mir) code_.callable = source_->callable;
    if (source_ != nullptr && source_->expands_waits)
      result_.case_attributes.insert(kExpandedWaits);
    result_.instruction_count = code_.instructions.size();
    for (Instruction& instruction : code_.instructions) {
      if (!std::ranges::binary_search(layout_.nop_lines, instruction.line)) continue;
      // The placeholder of an empty block becomes a wait for nothing, which no rule is affected by.
      instruction.kind = Kind::Wait;
      --result_.instruction_count;
    }
  }

  WorkgroupMode getWorkgroupMode() const {
    const bool is_tg_split = hasTgSplitAttribute(context_.compilation.release)
                                 ? source_ != nullptr && source_->tg_split_attribute
                                 : features_.isEnabled("tgsplit");
    return {features_.isEnabled("cumode"), is_tg_split && code_.family->hasAllFeatures(kAgprMemory),
            source_ != nullptr && source_->max_workgroup_size <= (code_.modes.wave32 ? 32 : 64)};
  }

  ObligationSet deriveFunctionObligations() const {
    const Source empty_program;
    const SourceFunction empty_function;
    const bool has_invalidates = llvm::none_of(job_.options.flags, [](llvm::StringRef flag) {
      return flag.ltrim('-').starts_with("amdgcn-skip-cache-invalidations") &&
             !flag.ends_with("=0") && !flag.ends_with("=false");
    });
    return deriveObligations({context_.source ? *context_.source : empty_program,
                              source_ != nullptr ? *source_ : empty_function, *snapshot_, *mapping_,
                              code_, getWorkgroupMode(), job_.snapshot_before == kLegalizerPass,
                              has_invalidates, !features_.isEnabled("auto-waitcnt-before-barrier"),
                              !job_.is_mir});
  }

  bool mayBeAligned(const Instruction& load) const {
    if (layout_.isInlineAsm(load.line)) return false;
    if (!mapping_) return true;
    const auto mapped = llvm::find_if(mapping_->ops, [&](const MappedOp& other) {
      return other.op->role == SnapshotOp::Role::Anchor &&
             code_.instructions[other.instruction].line == load.line;
    });
    return mapped == mapping_->ops.end() || mapped->op->memory.size() != 1 ||
           mapped->op->memory[0].alignment >= mapped->op->memory[0].size;
  }

  // The snapshot lists the register tuples that are indexed by m0.
  std::optional<bool> reachesIndexedUnit(const Instruction& consumer, RegisterRange operand,
                                         RegisterUnit unit) const {
    if (snapshot_ == nullptr || layout_.isInlineAsm(consumer.line)) return std::nullopt;
    std::set<bool> answers;
    for (const RegisterRange tuple : snapshot_->indexed_tuples) {
      if (tuple.overlapsWith(operand)) answers.insert(tuple.overlapsWith({unit, 1}));
    }
    return answers.size() == 1 ? std::optional<bool>(*answers.begin()) : std::nullopt;
  }

  void checkHazards() {
    const bool checks_barriers =
        context_.options.checks_barriers && source_ != nullptr && !job_.is_mir;
    const bool is_single_wave = getWorkgroupMode().is_single_wave;
    const BarrierResult barriers =
        checks_barriers ? validateBarriers(*source_, code_, is_single_wave) : BarrierResult();
    const AnalysisResult analysis = analyzeFunction(
        code_,
        {.checks_barriers =
             checks_barriers && !code_.callable && !is_single_wave && !barriers.is_source_invalid,
         .may_be_aligned = std::bind_front(&FunctionValidator::mayBeAligned, this),
         .reaches_indexed_unit = std::bind_front(&FunctionValidator::reachesIndexedUnit, this)});
    if (context_.options.on_analysis) context_.options.on_analysis(code_, analysis.pending_queues);
    if (!analysis.unresolved_hazards.empty())
      result_.unchecked_reasons.push_back(describeHazard(analysis.unresolved_hazards.front()));
    if (!analysis.hazards.empty())
      result_.findings =
          makeHazardFindings(analysis, addInputWaitAttributes(result_.case_attributes, snapshot_));
    result_.findings.append_range(barriers.findings);
    result_.unchecked_reasons.append_range(barriers.unchecked_reasons);
  }

  void checkObligations(const ObligationSet& obligations) {
    if (!context_.source)
      result_.unchecked_reasons.emplace_back(
          "the linked LLVM cannot parse the source, so aliasing and code motion are not checked");
    result_.checked_obligation_count = obligations.checked_count;
    result_.unchecked_reasons.append_range(obligations.unchecked_reasons);
    for (const auto& [origin, instruction_index, suggested_fix, attribute] :
         obligations.ordering_violations) {
      Finding& finding = result_.findings.emplace_back(makeObligationFinding(
          origin,
          makeOutputNote(code_.instructions[instruction_index].line, std::string(origin.message))));
      finding.needed = suggested_fix;
      finding.signature = {std::string(origin.kind)};
      if (!attribute.empty()) finding.signature.attributes.insert(attribute);
    }
    result_.findings.append_range(
        validateObligations(code_, obligations.obligations, result_.case_attributes));
    if (context_.options.reports_slack && result_.unchecked_reasons.empty()) {
      result_.findings.append_range(makeSlackFindings(
          code_, obligations.obligations,
          [&](const Instruction& wait) { return !layout_.isInlineAsm(wait.line); }));
    }
    if (context_.options.computes_rule_coverage) computeRuleCoverage(obligations);
  }

  void computeRuleCoverage(const ObligationSet& obligations) {
    const Function code_without_waits = removeWaits(code_);
    const Predecessors predecessors(code_);
    std::set<Rule>& rules = result_.covered_rules = findCoveredRules(code_without_waits);
    for (const Obligation& obligation : obligations.obligations) {
      if (!obligation.is_conditional && !rules.contains(obligation.origin.rule) &&
          findViolation(code_without_waits, predecessors, obligation))
        rules.insert(obligation.origin.rule);
    }
    if (source_ != nullptr && !source_->fences.empty() && !source_->accesses.empty())
      rules.insert(Rule::MmOrder);
    if (obligations.has_aliasing_pair) rules.insert(Rule::MmAlias);
    if (obligations.has_cache_policy) rules.insert(Rule::MmScope);
  }

  const ValidationContext& context_;
  const BackendJob& job_;
  const AssemblyLayout& layout_;
  const Snapshot* snapshot_;
  const SourceFunction* source_;
  FeatureSet features_;
  FunctionResult result_;
  Function& code_ = result_.code;
  std::optional<SnapshotMapping> mapping_;
};

}  // namespace

ValidationContext::ValidationContext(const Compilation& compilation,
                                     const ValidationOptions& options)
    : compilation(compilation), options(options) {
  const SourceModule& module = *compilation.source;
  if (!module.module) return;
  source = describeSource(
      *module.module, *compilation.job.options.target, compilation.job.options.features,
      [&](const llvm::Instruction& instruction) { return module.lines.lookup(&instruction); },
      options.checks_barriers);
}

FunctionResult validateFunction(const ValidationContext& context, NamedFunction function,
                                const AssemblyLayout& layout, const Snapshot* snapshot) {
  return FunctionValidator(context, std::move(function), layout, snapshot).validateFunction();
}

}  // namespace waitfuzz
