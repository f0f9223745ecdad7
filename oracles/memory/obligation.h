// Checks that what a source program requires at a program point holds in machine code, on every
// path.
//
// The wait instruction itself need not be there. A compiler may merge waits, or drop one whose
// condition already holds.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "oracles/analysis/control_flow.h"
#include "oracles/function.h"
#include "oracles/rules.h"

namespace waitfuzz {

// Why the source program requires something. The checker does not read it.
struct ObligationOrigin {
  Rule rule;
  Dispute dispute = Dispute::None;
  // A signature attribute: "fence", "explicit", "alias" and so on.
  std::string_view kind;
  // Completes the sentence "this may run while ...".
  std::string_view message;
  uint32_t source_line = 0;  // 0 if unknown.
  // A further signature attribute, which separates different bugs of one kind.
  std::string_view detail;
};

// Each counter that `wait` bounds has at most that many pending events of `queues` (CNT-WAIT).
struct CounterBound {
  Wait wait;
  QueueSet queues = kCompletionQueues;
  // For a program point that lies after the wait, with the cache operations of a fence in between.
  bool skips_cache_ops = false;
};

// Each selected operation has retired from `queues` (ORD-GEN).
struct RetiredOperations {
  QueueSet queues;
  // Gets an instruction index. A call and kCaller stand for the stores that another function may
  // have left pending (ABI-RET).
  std::function<bool(uint32_t)> is_selected;
  // An operation is selected only if at least this many synchronization points follow it: fences,
  // or async marks (MARK-SEQ).
  unsigned min_sync_point_count = 0;
  // The number of synchronization points before instruction i, at 2i, and after it, at 2i + 1.
  std::span<const uint8_t> sync_point_counts;
};

struct Obligation {
  ObligationOrigin origin;
  ProgramPoint point;
  std::variant<CounterBound, RetiredOperations> requirement;
  // It applies only if two addresses alias, and that is unknown. It never gives a finding, but a
  // wait that satisfies it is not redundant.
  bool is_conditional = false;
};

// The obligation of a wait instruction in the source program. A soft wait implements a fence, which
// orders only memory accesses.
Obligation makeWaitObligation(ProgramPoint point, const Wait& wait, bool is_soft,
                              bool skips_cache_ops = false);

struct ObligationViolation {
  // From the pending operation up to the obligation's program point.
  Path path;
  Counter counter;
  // The weakest wait at the program point that satisfies the obligation on `counter`.
  Wait needed;
  // Only a path through a back edge violates the obligation.
  bool is_loop_carried = false;
  // The pending operation is the caller's, so `path` starts at the function's first instruction.
  bool is_from_caller = false;
};

// For each instruction, the queues that may have had an event since they were last empty.
std::vector<QueueSet> computeUndrainedQueues(const Function& function);

// `undrained_queues` is optional. With it, a search stops where a queue is known to be empty, and
// without it each search may span the function.
std::optional<ObligationViolation> findViolation(const Function& function,
                                                 const Predecessors& predecessors,
                                                 const Obligation& obligation,
                                                 std::span<const QueueSet> undrained_queues = {});

}  // namespace waitfuzz
