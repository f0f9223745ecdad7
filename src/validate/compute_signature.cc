#include "src/validate/compute_signature.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <span>
#include <utility>

#include "llvm/ADT/StringRef.h"

#include "src/validate/known_patterns.h"

namespace waitfuzz {
namespace {

using Indices = std::span<const uint32_t>;

constexpr const char* kWaitPassOptions[] = {kPreciseMemory, "waitcnt-forcezero",
                                            "waitcnt-load-forcezero"};

// A bug that requires one of kWaitPassOptions is in the code for that option, regardless of the
// instructions.
Signature narrowToOptions(Signature signature) {
  std::set<std::string> options;
  for (const char* option : kWaitPassOptions) {
    if (signature.attributes.contains(option)) options.insert(option);
  }
  if (!options.empty()) signature.context.merge(std::exchange(signature.attributes, options));
  return signature;
}

std::string getClassName(const Instruction& instruction) {
  return std::string(isValu(instruction.kind) ? "valu" : instruction.class_name);
}

// Adds the class of each instruction in `between` that may have been miscounted. Returns whether
// the compiler may have relied on a count: one of them waits on `counter`, or they can saturate it.
bool addInterveningAttributes(const Function& function, Indices between, Counter counter,
                              Signature& signature) {
  const Family& family = *function.family;
  const QueueSet counter_queues = family.getQueuesOnCounter(counter);
  const QueueSet counted_queues = (counter_queues & kCompletionQueues) != 0
                                      ? kCompletionQueues | counter_queues
                                      : counter_queues;
  bool has_wait = false;
  unsigned event_count = 0;
  for (const uint32_t index : between) {
    const Instruction& instruction = function.instructions[index];
    has_wait |= instruction.wait.waitsOn(counter);
    if ((instruction.queues & (kCompletionQueues | counter_queues)) != 0)
      signature.attributes.emplace(instruction.class_name);
    if ((instruction.queues & counted_queues) != 0) ++event_count;
  }
  const bool is_saturated = event_count >= family.getLimit(counter);
  if (is_saturated) signature.attributes.emplace(getName(Dispute::FullCounter));
  return has_wait || is_saturated;
}

}  // namespace

Signature computeSignature(const Function& function, const Hazard& hazard, const Path& path,
                           const CaseAttributes& case_attributes) {
  if (hazard.dispute != Dispute::None) return {std::string(getName(hazard.dispute))};
  const std::string rule_key = llvm::StringRef(getId(hazard.rule)).lower();
  // For these rules, the classes of the instructions do not matter.
  if (hazard.rule == Rule::HazD16 || hazard.rule == Rule::HazWawPsa ||
      getRuleInfo(hazard.rule).category == RuleCategory::Barrier)
    return {rule_key};
  const bool from_caller = hazard.producer == kCaller;
  const std::string producer_attribute =
      "from-" + (from_caller ? "caller" : getClassName(function.instructions[hazard.producer]));
  if (!hazard.message.empty() || hazard.pending_access.pending_kind == PendingKind::Operation ||
      hazard.rule == Rule::HazSgpr12 || hazard.rule == Rule::HazLdsdir)
    return matchRulePattern(function, hazard, path, producer_attribute)
        .value_or(Signature{rule_key, {producer_attribute}});
  if (std::optional<Signature> known =
          matchRegisterPattern(function, hazard, path, case_attributes))
    return std::move(*known);

  const Counter counter = function.family->getCounter(hazard.pending_access.getPrimaryQueue());
  const Indices before = Indices(path).first(path.size() - 1);
  const Instruction& consumer = function.instructions[hazard.consumer];
  Signature signature{.attributes = case_attributes};
  signature.attributes.erase(kSoftWait);
  const bool is_miscounted =
      addInterveningAttributes(function, before.subspan(from_caller ? 0 : 1), counter, signature) ||
      consumer.wait.waitsOn(counter);
  const bool is_counter_full =
      signature.attributes.contains(std::string(getName(Dispute::FullCounter)));
  if (std::optional<Signature> known =
          is_miscounted
              ? matchCountPattern(function, path, counter, is_counter_full, case_attributes)
              : std::nullopt)
    return std::move(*known);

  // A wrong count depends on the instructions between producer and consumer. A missing wait depends
  // on those two. A read by an ALU operation is the base case: it adds no attribute, so its
  // signature matches the other cases.
  signature.key = (is_miscounted ? "miscounted-" : "unwaited-") + std::string(getName(counter));
  std::set<std::string>& endpoint_attributes =
      is_miscounted || case_attributes.contains(kExpandedWaits) ? signature.context
                                                                : signature.attributes;
  endpoint_attributes.insert(producer_attribute);
  if (!isValu(consumer.kind) && consumer.kind != Kind::Salu)
    endpoint_attributes.insert("to-" + getClassName(consumer));
  if (hazard.overwrites) endpoint_attributes.insert("write");
  return narrowToOptions(std::move(signature));
}

Signature computeSignature(const Function& function, const Obligation& obligation,
                           const ObligationViolation& violation,
                           const CaseAttributes& case_attributes) {
  const ObligationOrigin& origin = obligation.origin;
  const Path& path = violation.path;
  if (origin.dispute != Dispute::None) {
    Signature signature{std::string(getName(origin.dispute))};
    // A compiler that follows a disputed rule may still lose its wait around a loop.
    if (violation.is_loop_carried) signature.attributes.insert("loop-carried");
    return signature;
  }
  // A release is the same for a fence and for an atomic.
  Signature signature{"lost-wait", {std::string(origin.kind == "atomic" ? "fence" : origin.kind)}};
  if (!origin.detail.empty()) signature.attributes.emplace(origin.detail);
  if (violation.is_loop_carried)
    (origin.detail.empty() ? signature.attributes : signature.context).insert("loop-carried");
  // These waits are lost whatever they wait for, so the operation is only context.
  const bool is_general = violation.is_loop_carried || !origin.detail.empty() ||
                          origin.kind == "scalar-read" || origin.rule == Rule::MarkSeq;
  std::set<std::string>& details = is_general ? signature.context : signature.attributes;
  details.insert_range(case_attributes);
  details.erase(kSoftWait);
  details.emplace(getName(violation.counter));
  if (violation.is_from_caller) {
    details.insert("caller");
  } else {
    const Instruction& operation = function.instructions[path.front()];
    details.emplace(operation.kind == Kind::LdsDma ? "dma" : operation.class_name);
    if (origin.rule == Rule::MarkSeq)
      signature.attributes.insert(classifyMarkViolation(function, violation));
  }
  if (!path.empty() && function.getBlockIndex(path.front()) != obligation.point.block)
    details.insert("across-blocks");
  if (std::ranges::any_of(path, [&](uint32_t index) {
        return function.instructions[index].wait.waitsOn(violation.counter);
      }))
    details.insert("too-weak");
  // Each event on the path adds to a count, so a stored signature may name any of them.
  if (std::holds_alternative<CounterBound>(obligation.requirement)) {
    Signature event_signature;
    addInterveningAttributes(function, path, violation.counter, event_signature);
    signature.context.merge(event_signature.attributes);
  }
  return narrowToOptions(std::move(signature));
}

CaseAttributes computeCaseAttributes(const CompileOptions& options) {
  CaseAttributes attributes;
  const FeatureSet features{options.features};
  if (options.global_isel) attributes.insert("global-isel");
  for (const char* option : kWaitPassOptions) {
    const auto contains_option = [&](llvm::StringRef text) { return text.contains(option); };
    if (features.isEnabled(option) || std::ranges::any_of(options.flags, contains_option))
      attributes.insert(option);
  }
  return attributes;
}

}  // namespace waitfuzz
