#include "src/validate/known_patterns.h"

#include <algorithm>
#include <span>

#include "oracles/analysis/control_flow.h"

namespace waitfuzz {
namespace {

using Indices = std::span<const uint32_t>;

template <typename Predicate>
bool hasInstructionOnPath(const Function& function, Indices path, Predicate predicate) {
  return std::ranges::any_of(
      path, [&](uint32_t index) { return predicate(function.instructions[index]); });
}

// Whether a VMEM operation on the path overwrites a source of another (X-GROUP).
bool hasVmemOverwrite(const Function& function, Indices path) {
  const auto is_vmem = [](const Instruction& instruction) {
    return isVmem(instruction.kind) || instruction.hasFlag(kFlatEncoded);
  };
  const auto overwrites_source = [&](const Instruction& writer, const Instruction& reader) {
    return std::ranges::any_of(function.getWrites(writer), [&](RegisterRange written) {
      return std::ranges::any_of(function.getReads(reader), [&](RegisterRange source) {
        return source.overlapsWith(written);
      });
    });
  };
  return hasInstructionOnPath(function, path, [&](const Instruction& writer) {
    return is_vmem(writer) && writer.write_count != 0 &&
           std::ranges::any_of(function.instructions, [&](const Instruction& reader) {
             return &reader != &writer && is_vmem(reader) && overwrites_source(writer, reader);
           });
  });
}

bool followsAtomic(const Function& function, uint32_t index) {
  const auto first = function.instructions.begin();
  return std::any_of(first + function.blocks[function.getBlockIndex(index)].begin, first + index,
                     [](const Instruction& earlier) { return earlier.hasFlag(kAtomic); });
}

bool hasLoop(const Function& function) {
  const Predecessors predecessors(function);
  for (uint32_t block = 0; block < function.blocks.size(); ++block) {
    if (std::ranges::any_of(predecessors.getEdges(block), &Predecessors::Edge::is_back_edge))
      return true;
  }
  return false;
}

// Whether a join block precedes the instruction at `index`, with no branch between them.
bool followsJoin(const Function& function, uint32_t index) {
  const Predecessors predecessors(function);
  for (uint32_t block = function.getBlockIndex(index); block != 0;
       block = predecessors.getEdges(block)[0].from) {
    if (predecessors.getEdges(block).size() != 1) return true;
    if (function.blocks[predecessors.getEdges(block)[0].from].successors.size() != 1) break;
  }
  return false;
}

std::optional<std::string> findKnownPattern(const Function& function, const Hazard& hazard,
                                            const Path& path,
                                            const CaseAttributes& case_attributes) {
  const Queue queue = hazard.pending_access.getPrimaryQueue();
  const Kind consumer = function.instructions[hazard.consumer].kind;
  if (containsQueue(kValuQueues | kSourceQueues, queue) && hazard.rule != Rule::HazLdsdir) {
    if (containsQueue(kValuQueues, queue) &&
        hazard.pending_access.pending_kind == PendingKind::Source)
      return "valu-source-overwritten";
    if (case_attributes.contains(kExpandedWaits)) return "expansion-drops-alu-wait";
    if (hasInstructionOnPath(function, path, [](const Instruction& instruction) {
          return (instruction.queues & kAsyncQueues) != 0;
        }))
      return "expert-mode-transfer";
    const auto waits_for_completion = [](const Instruction& instruction) {
      return std::ranges::any_of(
          kCounters, [&](Counter c) { return c < Counter::VaVdst && instruction.wait.waitsOn(c); });
    };
    const auto is_of_other_class = [&](const Instruction& instruction) {
      return (instruction.queues & kValuQueues) != 0 && !containsQueue(instruction.queues, queue);
    };
    const auto waits_on_va_vdst = [](const Instruction& instruction) {
      return instruction.wait.waitsOn(Counter::VaVdst);
    };
    if (containsQueue(kValuQueues, queue) &&
        hasInstructionOnPath(function, path, is_of_other_class) &&
        hasInstructionOnPath(function, path, waits_on_va_vdst))
      return "valu-classes-counted-together";
    if (containsQueue(kSourceQueues, queue) &&
        (case_attributes.contains(kSoftWait) ||
         hasInstructionOnPath(function, path, waits_for_completion)))
      return "source-released-by-other-counter";
    if (case_attributes.contains(kPreciseMemory)) return "precise-memory-drops-alu-wait";
  }
  const Instruction& last =
      function.instructions[function.blocks[function.getBlockIndex(hazard.consumer)].end - 1];
  if (last.kind == Kind::Branch && last.class_name == "long-branch" &&
      std::ranges::any_of(function.getReads(last), [&](RegisterRange target) {
        return target.overlapsWith({hazard.unit, 1});
      }))
    return "long-branch-takes-pending-register";

  if (hazard.rule == Rule::XWar) {
    const bool follows_join = function.hasKind(Kind::Scalar) && followsJoin(function, path.back());
    const bool waits_for_scalars = std::ranges::any_of(
        path, [&](uint32_t i) { return function.instructions[i].wait[Counter::Km] == 0; });
    // A branch drains xcnt, so such a path falls through.
    if (function.getBlockIndex(path.front()) != function.getBlockIndex(path.back()) &&
        (!follows_join || (hazard.unit == unit::kExec && !waits_for_scalars)))
      return "xcnt-lost-with-branch";
    if (follows_join) return "xcnt-groups-merged-at-join";
    // Where the branch over a divergent region is removed, its EXEC write remains.
    if (function.modes.is_final_code && path.size() > 2 &&
        hasInstructionOnPath(function, Indices(path).subspan(1, path.size() - 2),
                             [&](const Instruction& instruction) {
                               return std::ranges::contains(function.getWrites(instruction),
                                                            unit::kExec, &RegisterRange::first);
                             }))
      return "xcnt-lost-with-branch";
  }
  if (hazard.rule == Rule::HazWaw && (hazard.pending_access.flags & kFlatEncoded) != 0 &&
      (consumer == Kind::Sample || consumer == Kind::Bvh) &&
      function.family->getCounter(queue) == Counter::Vm) {
    return "sample-over-flat";
  }
  return std::nullopt;
}

}  // namespace

std::optional<Signature> matchRulePattern(const Function& function, const Hazard& hazard,
                                          const Path& path, const std::string& producer_attribute) {
  // Inline assembly with no instruction leaves only its two comment lines.
  const auto has_gap = [&](uint32_t a, uint32_t b) {
    return function.instructions[b].line > function.instructions[a].line + 2;
  };
  if (hazard.rule == Rule::HazSmemReplay && std::ranges::adjacent_find(path, has_gap) != path.end())
    return Signature{"haz-smem-replay", {"across-inline-asm"}, {producer_attribute}};
  // This bug loses a store of any class around a loop.
  if (hazard.rule == Rule::EndScratch && hasLoop(function))
    return Signature{"end-scratch", {"loop"}, {producer_attribute}};
  if (hazard.rule == Rule::XAtomic && hasVmemOverwrite(function, Indices(path).subspan(1)))
    return Signature{"x-atomic", {"vmem-overwrite"}, {producer_attribute}};
  if (hazard.rule == Rule::XAtomic && followsAtomic(function, hazard.consumer))
    return Signature{"x-atomic", {"interrupted-run"}, {producer_attribute}};
  return std::nullopt;
}

std::optional<Signature> matchRegisterPattern(const Function& function, const Hazard& hazard,
                                              const Path& path,
                                              const CaseAttributes& case_attributes) {
  return findKnownPattern(function, hazard, path, case_attributes)
      .transform([](const std::string& key) { return Signature{key}; });
}

std::optional<Signature> matchCountPattern(const Function& function, const Path& path,
                                           Counter counter, bool is_counter_full,
                                           const CaseAttributes& case_attributes) {
  const bool has_input_wait = case_attributes.contains(kInputWait);
  // One flat access invalidates any count, whatever else is pending (ORD-FLAT9).
  if ((is_counter_full || has_input_wait) &&
      hasInstructionOnPath(function, Indices(path).first(path.size() - 1),
                           [](const Instruction& instruction) {
                             return containsQueue(instruction.queues, Queue::FlatMemory);
                           })) {
    Signature signature{"counted-past-flat"};
    if (is_counter_full) signature.attributes.emplace(getName(Dispute::FullCounter));
    if (has_input_wait) signature.attributes.emplace(kInputWait);
    return signature;
  }
  if (counter == Counter::Exp && is_counter_full) return Signature{"expcnt-filled-by-other-class"};
  return std::nullopt;
}

const char* classifyMarkViolation(const Function& function, const ObligationViolation& violation) {
  const QueueSet other_queues = function.family->getQueuesOnCounter(violation.counter) &
                                ~function.instructions[violation.path.front()].queues;
  const bool has_other_class = hasInstructionOnPath(
      function, violation.path,
      [&](const Instruction& instruction) { return (instruction.queues & other_queues) != 0; });
  const bool has_wait = hasInstructionOnPath(
      function, violation.path,
      [&](const Instruction& instruction) { return instruction.wait.waitsOn(violation.counter); });
  return has_other_class && has_wait ? "mixed-classes" : "one-class";
}

void matchExportReordering(const Function& function, Signature& signature) {
  if (!isCodeMotion(signature) && signature.key != "barrier-order" && signature.key != "bar-hang")
    return;
  if (std::ranges::none_of(function.instructions, isExport, &Instruction::kind)) return;
  signature.context.merge(signature.attributes);
  signature.attributes = {"export"};
}

}  // namespace waitfuzz
