#include "src/validate/validate_lowering.h"

#include <algorithm>
#include <utility>

#include "src/support/format.h"

namespace waitfuzz {
namespace {

class LoweringCheck {
 public:
  LoweringCheck(const Family& family, const SourceOp& request, const Wait& actual,
                FindingCallback on_finding)
      : family_(family),
        op_(request),
        actual_(actual),
        expected_(computeRequestedWait(family, request.request)),
        on_finding_(on_finding) {}

  void checkRequestedWait() {
    if (actual_ == expected_) return;
    const Wait summed_wait = computeSummedWait(family_, op_.request);
    bool is_too_weak = false;
    for (Counter counter : kCounters) {
      if (actual_[counter] <= expected_[counter]) continue;
      is_too_weak = true;
      if (actual_[counter] > summed_wait[counter]) {
        reportWeakWait(counter);
      } else {
        reportFinding({std::string(getName(Dispute::SummedRequest))}, Level::Disputed,
                      Rule::MlirMean, "the sum of load and store bounds neither of them");
      }
    }
    // A wait that is too weak on one counter and too strong on another uses the wrong counter.
    if (is_too_weak) return;
    for (Counter counter : kCounters) {
      if (actual_[counter] < expected_[counter]) reportStrongWait(counter);
    }
  }

  // A split wait ignores its high bits (ENC-SPLIT), but those of s_waitcnt are reserved.
  void checkReservedBits(const SourceOp& emitted, const WaitFormat& format) {
    if (format.syntax != WaitFormat::Syntax::Named ||
        (emitted.immediate & ~getFieldMask(format)) == 0) {
      return;
    }
    reportFinding({"stray-bits", {std::string(family_.getName())}}, Level::Hazard, Rule::EncWaitcnt,
                  "the immediate has bits set outside its fields");
  }

 private:
  void reportWeakWait(Counter counter) {
    Signature signature{.key = "weak-" + std::string(getName(counter))};
    addOperandAttributes(op_.request, signature);
    if (op_.request[WaitOperand::Load] && op_.request[WaitOperand::Store]) {
      const bool shares_counter =
          getCounter(family_, WaitOperand::Load) == getCounter(family_, WaitOperand::Store);
      signature.attributes.insert(shares_counter ? "shared-counter" : "separate-counters");
    }
    reportFinding(std::move(signature), Level::Hazard, Rule::MlirMean,
                  "the wait is weaker than requested");
  }

  void reportStrongWait(Counter counter) {
    Signature signature{.key = "strong-request"};
    for (WaitOperand operand : kWaitOperands) {
      const std::optional<int32_t> value = op_.request[operand];
      const std::optional<Counter> operand_counter = getCounter(family_, operand);
      if (value && *value < 0) signature.attributes.insert("negative");
      if (value && operand_counter &&
          std::cmp_greater(*value, family_.getLimit(*operand_counter))) {
        signature.attributes.insert("past-limit");
      }
    }
    if (signature.attributes.empty()) signature.attributes.emplace(getName(counter));
    reportFinding(std::move(signature), Level::Note, Rule::MlirMean,
                  "the wait is stronger than requested");
  }

  void reportFinding(Signature signature, Level level, Rule rule, const char* message) {
    on_finding_(std::move(signature), [&] {
      return Finding{.rule = rule,
                     .dispute = level == Level::Disputed ? Dispute::SummedRequest : Dispute::None,
                     .level = level,
                     .violation = makeProgramNote(
                         op_.line, std::format("{}: it is lowered to {}, and means {}", message,
                                               toString(actual_), toString(expected_))),
                     .needed = toAssembly(family_, expected_)};
    });
  }

  const Family& family_;
  const SourceOp& op_;
  const Wait& actual_;
  Wait expected_;
  FindingCallback on_finding_;
};

}  // namespace

std::span<const SourceOp> getOpsFromLine(std::span<const SourceOp> lowered, uint32_t line) {
  return std::ranges::equal_range(lowered, line, {}, &SourceOp::line);
}

std::optional<Wait> computeCombinedWait(const Family& family, std::span<const SourceOp> ops) {
  Wait wait;
  for (const SourceOp& op : ops) {
    if (op.role != SourceOp::Role::Wait) continue;
    const std::optional<WaitInstruction> instruction = getWaitInstruction(family, op);
    if (!instruction) return std::nullopt;
    wait.combineWith(decodeWait(family, *instruction));
  }
  return wait;
}

void validateLowering(const Family& family, const SourceOp& request,
                      std::span<const SourceOp> emitted, const Wait& actual,
                      FindingCallback on_finding) {
  LoweringCheck validator(family, request, actual, on_finding);
  validator.checkRequestedWait();
  for (const SourceOp& op : emitted) {
    if (op.role != SourceOp::Role::Wait) continue;
    if (const auto instruction = getWaitInstruction(family, op))
      validator.checkReservedBits(op, *instruction->format);
  }
}

void addOperandAttributes(const WaitRequest& request, Signature& signature) {
  for (WaitOperand operand : kWaitOperands) {
    if (request[operand]) signature.attributes.emplace(getName(operand));
  }
}

}  // namespace waitfuzz
