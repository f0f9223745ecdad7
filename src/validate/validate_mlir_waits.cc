#include "src/validate/validate_mlir_waits.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "src/support/format.h"
#include "src/validate/validate_lowering.h"

namespace waitfuzz {
namespace {

std::vector<WaitSequence> findWaitSequences(std::span<const SourceOp> ops) {
  std::vector<WaitSequence> sequences;
  auto first = ops.begin();
  while ((first = std::find_if(first, ops.end(), std::mem_fn(&SourceOp::isWait))) != ops.end()) {
    const auto last = std::find_if_not(first, ops.end(), std::mem_fn(&SourceOp::isWait));
    if (last != ops.end()) sequences.push_back({{first, last}, &*last});
    first = last;
  }
  return sequences;
}

// The strongest wait that both `a` and `b` imply.
Wait intersectWaits(const Wait& a, const Wait& b) {
  Wait wait;
  for (const Counter counter : kCounters)
    wait.tightenBound(counter, std::max(a[counter], b[counter]));
  return wait;
}

class MlirWaitValidator {
 public:
  MlirWaitValidator(const Family& family, std::span<const SourceOp> ops,
                    std::span<const SourceOp> canonical_ops, RequestLowering lower_request)
      : family_(family), ops_(ops), canonical_ops_(canonical_ops), lower_request_(lower_request) {
    for (const SourceOp& op : ops) source_lines_.insert(op.line);
    for (size_t i = 0; i < canonical_ops.size(); ++i)
      canonical_indices_.emplace(canonical_ops[i].line, i);
  }

  MlirWaitResult validateWaits() && {
    result_.sequences = findWaitSequences(ops_);
    for (WaitSequence& sequence : result_.sequences) {
      for (const SourceOp& op : sequence.waits) sequence.lowered_wait.combineWith(validateWait(op));
      const Wait actual = computeCanonicalWait(sequence).value_or(sequence.lowered_wait);
      sequence.canonical_wait = intersectWaits(sequence.lowered_wait, actual);
      for (const Counter counter : kCounters) {
        if (actual[counter] > sequence.lowered_wait[counter])
          reportWeakenedWait(sequence, counter, actual);
      }
    }
    return std::move(result_);
  }

 private:
  std::optional<std::vector<SourceOp>> lowerWait(const SourceOp& op) const {
    return op.role == SourceOp::Role::Request ? lower_request_(op) : std::vector{op};
  }

  // Returns what is left of `op` after its lowering. A wait that the family lacks is skipped here,
  // and is reported when the program is compiled.
  Wait validateWait(const SourceOp& op) {
    const std::optional<std::vector<SourceOp>> emitted = lowerWait(op);
    const std::optional<Wait> actual =
        emitted ? computeCombinedWait(family_, *emitted) : std::nullopt;
    if (!actual || op.role != SourceOp::Role::Request) return actual.value_or(Wait());
    validateLowering(family_, op, *emitted, *actual, [&](Signature signature, auto make_finding) {
      result_.lowering_findings.emplace_back(make_finding()).signature = std::move(signature);
    });
    return intersectWaits(computeRequestedWait(family_, op.request), *actual);
  }

  // Combines the canonical waits that stand for `sequence`: those from its lines that still precede
  // its next operation, and those directly before that operation. Returns std::nullopt if the code
  // was dead, or if the family lacks one of the waits.
  std::optional<Wait> computeCanonicalWait(const WaitSequence& sequence) const {
    const uint32_t next_line = sequence.next_op->line;
    const auto next_op = canonical_indices_.lower_bound(next_line);
    const bool has_next_op = source_lines_.count(next_line) == 1 &&
                             next_op != canonical_indices_.end() && next_op->first == next_line;
    const size_t end = has_next_op ? next_op->second : canonical_ops_.size();
    std::set<size_t> indices;
    for (size_t i = end; has_next_op && i > 0 && canonical_ops_[i - 1].isWait(); --i)
      indices.insert(i - 1);
    for (auto entry = canonical_indices_.lower_bound(sequence.waits.front().line);
         entry != canonical_indices_.end() && entry->first <= sequence.waits.back().line; ++entry) {
      if (entry->second < end && canonical_ops_[entry->second].isWait())
        indices.insert(entry->second);
    }
    if (!has_next_op && indices.empty()) return std::nullopt;
    Wait combined;
    for (const size_t index : indices) {
      const std::optional<std::vector<SourceOp>> emitted = lowerWait(canonical_ops_[index]);
      const std::optional<Wait> wait =
          emitted ? computeCombinedWait(family_, *emitted) : std::nullopt;
      if (!wait) return std::nullopt;
      combined.combineWith(*wait);
    }
    return combined;
  }

  void reportWeakenedWait(const WaitSequence& sequence, Counter counter, const Wait& actual) {
    Finding finding{
        .rule = Rule::MlirMean,
        .violation = makeProgramNote(
            sequence.waits.front().line,
            std::format("these waits are lowered to {}, but after --canonicalize to {}",
                        toString(sequence.lowered_wait), toString(actual))),
        .notes = {makeProgramNote(sequence.waits.back().line, "the last of these waits")},
        .needed = toAssembly(family_, sequence.lowered_wait),
        .signature = {std::format("canonicalize-weakens-{}", getName(counter))}};
    for (const SourceOp& op : sequence.waits) addOperandAttributes(op.request, finding.signature);
    result_.canonicalization_findings.push_back(std::move(finding));
  }

  const Family& family_;
  std::span<const SourceOp> ops_;
  std::span<const SourceOp> canonical_ops_;
  RequestLowering lower_request_;
  std::multiset<uint32_t> source_lines_;
  std::multimap<uint32_t, size_t> canonical_indices_;  // By line.
  MlirWaitResult result_;
};

}  // namespace

MlirWaitResult validateMlirWaits(const Family& family, std::span<const SourceOp> ops,
                                 std::span<const SourceOp> canonical_ops,
                                 RequestLowering lower_request) {
  return MlirWaitValidator(family, ops, canonical_ops, lower_request).validateWaits();
}

}  // namespace waitfuzz
