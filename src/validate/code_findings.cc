#include "src/validate/code_findings.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "oracles/analysis/witness_path.h"
#include "oracles/encoding.h"
#include "oracles/slack.h"
#include "src/report/hazard_finding.h"
#include "src/support/format.h"

namespace waitfuzz {
namespace {

ExecutionPath getPathLines(const Function& function, const Path& path) {
  ExecutionPath lines;
  for (const uint32_t index : path) lines.addLine(function.instructions[index].line);
  return lines;
}

uint32_t getLine(const Function& function, ProgramPoint point) {
  return function.instructions[std::min<size_t>(point.position, function.instructions.size() - 1)]
      .line;
}

Finding makeViolationFinding(const Function& function, const Obligation& obligation,
                             const ObligationViolation& violation,
                             const CaseAttributes& case_attributes) {
  const uint32_t line = getLine(function, obligation.point);
  Finding finding = makeObligationFinding(
      obligation.origin,
      makeOutputNote(line, std::format("this may run while {}", obligation.origin.message)));
  finding.path = getPathLines(function, violation.path);
  finding.path.addLine(line);
  finding.notes.insert(
      finding.notes.begin(),
      makeOutputNote(
          finding.path.ranges.front().first,
          std::format("{} pending on {}{}",
                      violation.is_from_caller ? "the caller may have left one" : "still",
                      getName(violation.counter),
                      violation.is_loop_carried ? ", from an earlier iteration of the loop" : "")));
  finding.needed = toAssembly(*function.family, violation.needed);
  finding.signature = computeSignature(function, obligation, violation, case_attributes);
  return finding;
}

// Splits a bound on several counters, so that a known violation on one cannot hide a new one on
// another.
void forEachCounterObligation(const Obligation& obligation,
                              llvm::function_ref<void(const Obligation&)> callback) {
  const auto* bound = std::get_if<CounterBound>(&obligation.requirement);
  if (bound == nullptr) return callback(obligation);
  for (const Counter counter : kCounters) {
    if (!bound->wait.waitsOn(counter)) continue;
    callback(
        {obligation.origin, obligation.point,
         CounterBound{{{counter, bound->wait[counter]}}, bound->queues, bound->skips_cache_ops}});
  }
}

Finding makeSlackFinding(const Function& function, const Slack& slack) {
  const auto [index, counter, bound] = slack;
  const Instruction& instruction = function.instructions[index];
  Wait weaker_wait;
  for (const Counter other : kCounters)
    weaker_wait.tightenBound(other, other == counter ? bound : instruction.wait[other]);
  Finding finding{
      .rule = Rule::CntWait,
      .level = Level::Note,
      .violation = makeOutputNote(
          instruction.line,
          std::format("{} is stronger than needed: {} would do",
                      toString(Wait{{counter, instruction.wait[counter]}}),
                      bound == Wait::kNone ? std::format("no wait on {}", getName(counter))
                                           : toString(Wait{{counter, bound}}))),
      .needed = weaker_wait.empty() ? "no wait" : toAssembly(*function.family, weaker_wait),
      .signature = {"slack", {std::string(getName(counter))}}};
  // The compiler inserts a wait directly before the instruction that needs it.
  const auto later = llvm::ArrayRef(function.instructions).drop_front(index);
  const auto* consumer = llvm::find_if(later, [](const Instruction& other) {
    return other.kind != Kind::Wait && other.kind != Kind::Nop;
  });
  if (consumer != later.end())
    finding.notes.push_back(
        makeOutputNote(consumer->line, "the wait probably protects this instruction"));
  const auto earlier = llvm::reverse(llvm::ArrayRef(function.instructions).take_front(index));
  const auto producer = llvm::find_if(earlier, [&](const Instruction& other) {
    return (other.queues & function.family->getQueuesOnCounter(counter)) != 0;
  });
  if (producer != earlier.end())
    finding.notes.push_back(makeOutputNote(producer->line, "the last operation that it waits for"));
  return finding;
}

}  // namespace

std::vector<Finding> makeHazardFindings(const AnalysisResult& analysis,
                                        const CaseAttributes& case_attributes) {
  const Function& function = *analysis.function;
  std::vector<Finding> findings;
  std::set<std::tuple<uint32_t, Queue, Rule, Dispute>> seen_producers;
  // Path pruning copies instructions, and the copies share their line.
  std::set<std::tuple<uint32_t, uint32_t, std::string>> seen_lines;
  for (const Hazard& hazard : analysis.hazards) {
    if (!seen_producers
             .emplace(hazard.producer, hazard.pending_access.getPrimaryQueue(), hazard.rule,
                      hazard.dispute)
             .second)
      continue;
    const HazardSummary summary =
        summarizeHazards(function, std::array{&hazard}, &Instruction::line);
    const uint32_t producer_line =
        summary.producers.empty() ? summary.position : summary.producers.front().first;
    if (!seen_lines.emplace(producer_line, summary.position, summary.needed).second) continue;
    const Path path = findWitnessPath(function, hazard);
    Finding& finding = findings.emplace_back(makeFinding(summary, makeOutputNote));
    // A barrier hazard holds on every path.
    if (getRuleInfo(hazard.rule).category != RuleCategory::Barrier)
      finding.path = getPathLines(function, path);
    finding.signature = computeSignature(function, hazard, path, case_attributes);
  }
  return findings;
}

std::vector<Finding> validateObligations(const Function& function,
                                         std::span<const Obligation> obligations,
                                         const CaseAttributes& case_attributes) {
  std::vector<Finding> findings;
  if (obligations.empty()) return findings;
  const Predecessors predecessors(function);
  const bool has_operation_search =
      std::ranges::any_of(obligations, [](const Obligation& obligation) {
        return std::holds_alternative<RetiredOperations>(obligation.requirement);
      });
  const std::vector<QueueSet> undrained_queues =
      has_operation_search ? computeUndrainedQueues(function) : std::vector<QueueSet>();
  std::set<std::tuple<uint32_t, uint32_t, Dispute>> seen_violations;
  const auto validate_obligation = [&](const Obligation& obligation) {
    const std::optional<ObligationViolation> violation =
        findViolation(function, predecessors, obligation, undrained_queues);
    if (violation && seen_violations
                         .emplace(getLine(function, obligation.point),
                                  violation->path.empty() ? 0 : violation->path.front(),
                                  obligation.origin.dispute)
                         .second)
      findings.push_back(makeViolationFinding(function, obligation, *violation, case_attributes));
  };
  for (const Obligation& obligation : obligations) {
    if (!obligation.is_conditional) forEachCounterObligation(obligation, validate_obligation);
  }
  return findings;
}

Finding makeObligationFinding(const ObligationOrigin& origin, Note violation) {
  Finding finding{
      .rule = origin.rule, .dispute = origin.dispute, .violation = std::move(violation)};
  if (origin.source_line != 0)
    finding.notes.push_back(
        makeProgramNote(origin.source_line, "required by this line of the source"));
  return finding;
}

std::vector<Finding> makeSlackFindings(const Function& function,
                                       std::span<const Obligation> obligations,
                                       const std::function<bool(const Instruction&)>& may_change) {
  std::vector<Finding> findings;
  for (const Slack& slack : findSlack(function, obligations, may_change))
    findings.push_back(makeSlackFinding(function, slack));
  return findings;
}

}  // namespace waitfuzz
