// The scoreboard oracle: can an instruction access a register while an earlier instruction has a
// pending access to it? dependencies.h defines the pending accesses and their conflicts. This file
// computes how long each stays pending.
//
// State. A set of facts (register unit, pending access, ages). A fact states that the access is
// still pending on some path, and, for each of its queues, how many younger events that path has
// issued there. An age of -1 means that the access completes with a later event of that queue, and
// none has been issued.
//
// Lattice. The join is the union of the facts. Of two facts with the same register unit and pending
// access, one whose ages are all at least the other's completes no later, and is dropped. Ages
// saturate at kMaxAge, which no wait can exceed, so the lattice is finite. Each transfer rule
// applies to each fact independently, so the fixed point equals the join over all paths: each
// hazard has a path.
//
// Transfer, for each instruction in this order:
//  1. Its wait for N on a counter completes each pending access that has an age of at least N on a
//     queue of that counter, where an unordered queue needs N = 0 (ORD-GEN). If a full counter
//     stalls issue, the instruction also waits until the counter is not full (CNT-SAT, CNT-MAX).
//     The queues that it drains are emptied. A barrier wait completes the pending access of an
//     isfirst signal with the same id (HAZ-SCC).
//  2. Each of its accesses that conflicts with a pending access is a hazard. On a target where a
//     full counter is not known to stall, a hazard with an age at the counter's limit is disputed.
//  3. A call empties the queues that its callee must leave empty (ABI-CALL).
//  4. It adds an event to each of its queues, which increments the ages of their facts. Its own
//     pending accesses become facts.
//
// The queues of each instruction kind and the counter of each queue are data in target.cc.
//
// Limits. Every edge is assumed to be feasible, and all lanes to be active: infeasible_paths.h
// refines both. Hazards through memory can be detected only against a source program, and are not
// modelled here.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "oracles/analysis/retirement.h"
#include "oracles/function.h"
#include "oracles/hazard.h"
#include "oracles/registers/dependencies.h"

namespace waitfuzz {

struct ScoreboardResult {
  // Sorted by consumer. A consumer has one hazard for each producer and queue.
  std::vector<Hazard> hazards;
  // For each instruction, the queues that may have a pending access before its wait.
  std::vector<QueueSet> pending_queues;
};

// Reuse one instance for many functions, to avoid reallocating its tables.
class Scoreboard {
 public:
  // Includes the hazards of the sequence rules.
  ScoreboardResult checkFunction(const Function& function);

 private:
  struct Fact {
    RegisterUnit unit;
    PendingAccess pending_access;
    Ages ages;
    uint32_t producer;
  };
  using State = std::vector<Fact>;  // Sorted by register unit and pending access.

  // Within a block, the events of each queue have sequence numbers. An access is pending while its
  // sequence numbers exceed the queues' `last_retired`, so neither a wait nor a new event has to
  // visit the facts.
  struct Slot {
    PendingAccess pending_access;
    std::array<uint32_t, 3> sequence_numbers;
    uint32_t producer;
  };
  struct QueueState {
    uint32_t last_issued;
    uint32_t last_retired;
    uint32_t last_access;
  };

  bool joinStates(State& into, const State& from);
  void loadState(const State& state);
  void storeState(State& state);
  void addSlot(RegisterUnit unit, const Slot& slot);
  Slot makeSlot(const PendingAccess& pending_access, Ages ages, uint32_t producer);
  Ages computeAges(const Slot& slot) const;
  bool isPending(const Slot& slot) const;
  void retireEvents(Queue queue, unsigned bound);
  void applyWaits(const Instruction& instruction);
  void findHazards(uint32_t index, std::vector<Hazard>& hazards);
  Hazard makeHazard(uint32_t index, const Slot& slot, Conflict conflict) const;
  void issueInstruction(uint32_t index);
  void processBlock(const Block& block, std::vector<Hazard>& hazards,
                    std::vector<QueueSet>& pending_queues);

  const Function* function_ = nullptr;
  std::vector<std::vector<Slot>> slots_{unit::kCount};
  std::vector<RegisterUnit> touched_units_;
  std::array<bool, unit::kCount> is_touched_{};
  std::array<QueueState, kQueues.size() + 1> queue_states_{};
  QueueSet pending_queues_ = 0;
  std::vector<PendingRange> pending_ranges_;
  std::vector<Access> accesses_;
  State merged_;
};

}  // namespace waitfuzz
