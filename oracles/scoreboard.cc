#include "oracles/scoreboard.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "oracles/analysis/dataflow.h"
#include "oracles/registers/replay_disputes.h"
#include "oracles/registers/sequence_rules.h"

namespace waitfuzz {
ScoreboardResult Scoreboard::checkFunction(const Function& function) {
  function_ = &function;
  ScoreboardResult result;
  if (function.blocks.empty()) return result;
  result.pending_queues.resize(function.instructions.size());

  // A block's last visit starts from its fixed-point state, so only that visit's hazards are kept.
  std::vector<std::vector<Hazard>> hazards(function.blocks.size());
  loadState({});
  issueInstruction(kCaller);
  State entry_state;
  storeState(entry_state);
  solveForward(
      function, std::move(entry_state),
      [&](State& state, uint32_t block_index) {
        loadState(state);
        hazards[block_index].clear();
        processBlock(function.blocks[block_index], hazards[block_index], result.pending_queues);
        storeState(state);
      },
      [&](State& into, const State& from) { return joinStates(into, from); });
  for (std::vector<Hazard>& block_hazards : hazards)
    std::ranges::move(block_hazards, std::back_inserter(result.hazards));
  markReplayDisputes(function, result.hazards);
  if (const std::vector<Hazard> sequence_hazards = checkSequences(function);
      !sequence_hazards.empty()) {
    const std::vector<Hazard> register_hazards = std::exchange(result.hazards, {});
    std::ranges::merge(register_hazards, sequence_hazards, std::back_inserter(result.hazards), {},
                       &Hazard::consumer, &Hazard::consumer);
  }
  return result;
}

void Scoreboard::processBlock(const Block& block, std::vector<Hazard>& hazards,
                              std::vector<QueueSet>& pending_queues) {
  for (uint32_t i = block.begin; i < block.end; ++i) {
    const Instruction& instruction = function_->instructions[i];
    pending_queues[i] = pending_queues_;
    if (pending_queues_ != 0) applyWaits(instruction);
    if (pending_queues_ != 0) findHazards(i, hazards);
    forEachQueue(getQueuesDrainedByCall(instruction), [&](Queue queue) { retireEvents(queue, 0); });
    if (instruction.queues != 0) issueInstruction(i);
  }
}

bool Scoreboard::joinStates(State& into, const State& from) {
  const auto get_key = [](const Fact& fact) {
    return std::pair(fact.unit, std::bit_cast<uint64_t>(fact.pending_access));
  };
  bool changed = false;
  merged_.clear();
  auto existing = into.begin();
  for (const Fact& fact : from) {
    while (existing != into.end() && get_key(*existing) <= get_key(fact))
      merged_.push_back(*existing++);
    auto same_key_begin = merged_.end();
    while (same_key_begin != merged_.begin() && get_key(same_key_begin[-1]) == get_key(fact))
      --same_key_begin;
    if (std::any_of(same_key_begin, merged_.end(),
                    [&](const Fact& f) { return subsumesAges(f.ages, fact.ages); })) {
      continue;
    }
    merged_.erase(std::remove_if(same_key_begin, merged_.end(),
                                 [&](const Fact& f) { return subsumesAges(fact.ages, f.ages); }),
                  merged_.end());
    merged_.push_back(fact);
    changed = true;
  }
  if (!changed) return false;
  merged_.insert(merged_.end(), existing, into.end());
  into = merged_;
  return true;
}

void Scoreboard::loadState(const State& state) {
  queue_states_.fill({.last_issued = kMaxAge + 1, .last_retired = 0, .last_access = 0});
  pending_queues_ = 0;
  for (const Fact& fact : state)
    addSlot(fact.unit, makeSlot(fact.pending_access, fact.ages, fact.producer));
}

void Scoreboard::storeState(State& state) {
  state.clear();
  std::ranges::sort(touched_units_);
  for (const RegisterUnit unit : touched_units_) {
    const auto first = std::ssize(state);
    for (const Slot& slot : slots_[unit]) {
      if (isPending(slot))
        state.push_back({unit, slot.pending_access, computeAges(slot), slot.producer});
    }
    std::ranges::sort(state.begin() + first, state.end(), {}, [](const Fact& fact) {
      return std::bit_cast<uint64_t>(fact.pending_access);
    });
    slots_[unit].clear();
    is_touched_[unit] = false;
  }
  touched_units_.clear();
}

void Scoreboard::addSlot(RegisterUnit unit, const Slot& slot) {
  if (!std::exchange(is_touched_[unit], true)) touched_units_.push_back(unit);
  slots_[unit].push_back(slot);
}

Scoreboard::Slot Scoreboard::makeSlot(const PendingAccess& pending_access, Ages ages,
                                      uint32_t producer) {
  Slot slot{.pending_access = pending_access, .producer = producer};
  for (size_t q = 0; q < ages.size(); ++q) {
    slot.sequence_numbers[q] =
        queue_states_[toIndex(pending_access.queues[q])].last_issued - ages[q];
  }
  uint32_t& last_access = queue_states_[toIndex(pending_access.getPrimaryQueue())].last_access;
  last_access = std::max(last_access, slot.sequence_numbers[0]);
  pending_queues_ |= makeQueueSet(pending_access.getPrimaryQueue());
  return slot;
}

Ages Scoreboard::computeAges(const Slot& slot) const {
  Ages ages{};
  for (size_t q = 0; q < ages.size(); ++q) {
    const Queue queue = slot.pending_access.queues[q];
    const auto age =
        static_cast<int32_t>(queue_states_[toIndex(queue)].last_issued - slot.sequence_numbers[q]);
    ages[q] = std::min(age, isOrdered(queue) ? kMaxAge : 0);
  }
  return ages;
}

bool Scoreboard::isPending(const Slot& slot) const {
  for (size_t q = 0; q < slot.sequence_numbers.size(); ++q) {
    if (slot.sequence_numbers[q] <=
        queue_states_[toIndex(slot.pending_access.queues[q])].last_retired)
      return false;
  }
  return true;
}

void Scoreboard::retireEvents(Queue queue, unsigned bound) {
  QueueState& queue_state = queue_states_[toIndex(queue)];
  queue_state.last_retired = std::max(queue_state.last_retired, queue_state.last_issued - bound);
  if (queue_state.last_access <= queue_state.last_retired) pending_queues_ &= ~makeQueueSet(queue);
}

void Scoreboard::applyWaits(const Instruction& instruction) {
  if (instruction.kind == Kind::BarrierWait) {
    for (const RegisterUnit unit : {unit::kScc, unit::kAtReturn}) {
      std::erase_if(slots_[unit], [&](const Slot& slot) {
        return slot.pending_access.isCompletedBy(instruction);
      });
    }
  }
  const Family& family = *function_->family;
  forEachQueue(findBoundedQueues(family, instruction), [&](Queue queue) {
    if (const unsigned bound = getWaitBound(family, instruction, queue); bound != Wait::kNone)
      retireEvents(queue, bound);
  });
}

void Scoreboard::findHazards(uint32_t index, std::vector<Hazard>& hazards) {
  const Instruction& instruction = function_->instructions[index];
  const auto first = std::ssize(hazards);
  findAccesses(*function_, instruction, accesses_);
  for (const Access& access : accesses_) {
    for (RegisterUnit unit = access.first; unit < access.first + access.count; ++unit) {
      if (slots_[unit].empty()) continue;
      std::erase_if(slots_[unit], [&](const Slot& slot) {
        return !isPending(slot) ||
               supersedesPendingAccess(instruction, access, slot.pending_access);
      });
      for (const Slot& slot : slots_[unit]) {
        const std::optional<Conflict> conflict =
            findConflict(*function_, slot.pending_access, instruction, access);
        if (!conflict) continue;
        Hazard hazard = makeHazard(index, slot, *conflict);
        hazard.unit =
            slot.pending_access.pending_kind == PendingKind::Unknown ? access.operand.first : unit;
        hazard.overwrites = access.writes;
        const auto duplicate =
            std::find_if(hazards.begin() + first, hazards.end(), [&](const Hazard& h) {
              return h.producer == slot.producer &&
                     h.pending_access.getPrimaryQueue() == slot.pending_access.getPrimaryQueue() &&
                     h.dispute == hazard.dispute && h.is_indexed == hazard.is_indexed;
            });
        if (duplicate == hazards.end()) {
          hazards.push_back(std::move(hazard));
        } else if (Wait(duplicate->needed).combineWith(hazard.needed) != duplicate->needed) {
          *duplicate = std::move(hazard);
        }
      }
    }
  }
}

Hazard Scoreboard::makeHazard(uint32_t index, const Slot& slot, Conflict conflict) const {
  const Family& family = *function_->family;
  const Counter counter = family.getCounter(slot.pending_access.getPrimaryQueue());
  const unsigned age = computeAges(slot)[0];
  if (age >= family.getDepth(counter) && conflict.dispute == Dispute::None && !conflict.is_indexed)
    conflict.dispute = Dispute::FullCounter;
  return {.rule = conflict.rule,
          .dispute = conflict.dispute,
          .is_indexed = conflict.is_indexed,
          .consumer = index,
          .producer = slot.producer,
          .needed = {{counter, std::min(age, family.getLimit(counter) - 1)}},
          .pending_access = slot.pending_access};
}

void Scoreboard::issueInstruction(uint32_t index) {
  const QueueSet events = getEventQueues(*function_, index);
  forEachQueue(events, [&](Queue queue) { ++queue_states_[toIndex(queue)].last_issued; });
  findPendingAccesses(*function_, index, pending_ranges_);
  for (const auto& [first, count, pending_access] : pending_ranges_) {
    const Slot slot = makeSlot(pending_access, getAgesAtIssue(pending_access, events), index);
    for (RegisterUnit unit = first; unit < first + count; ++unit) {
      // Of two equal pending accesses, the newer completes no sooner, so it replaces the older.
      std::erase_if(slots_[unit], [&](const Slot& existing) {
        return existing.pending_access == pending_access || !isPending(existing);
      });
      addSlot(unit, slot);
    }
  }
}

}  // namespace waitfuzz
