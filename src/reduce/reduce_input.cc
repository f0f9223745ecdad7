#include "src/reduce/reduce_input.h"

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>

#include "src/support/child_process.h"
#include "src/support/process.h"
#include "src/support/shared_memory.h"

namespace waitfuzz {
namespace {

class InputReducer {
 public:
  InputReducer(Bytes input, FailurePredicate still_fails)
      : smallest_input_(input.begin(), input.end()), still_fails_(still_fails) {
    smallest_input_.resize(getRecordOffset(getRecordCount()));
  }

  std::vector<uint8_t> runReduction() && {
    do {
      removeRecords();
    } while (clearBytes());
    return std::move(smallest_input_);
  }

 private:
  static size_t getRecordOffset(size_t record_index) {
    return Input::kHeaderSize + record_index * Input::kRecordSize;
  }
  size_t getRecordCount() const {
    return Input(smallest_input_).getRecordCount(smallest_input_.size());
  }

  bool tryCandidate(std::vector<uint8_t> candidate) {
    if (candidate == smallest_input_ || !still_fails_(candidate)) return false;
    smallest_input_ = std::move(candidate);
    return true;
  }

  void removeRecords() {
    for (size_t chunk_size = std::bit_floor(getRecordCount()); chunk_size > 0; chunk_size /= 2) {
      for (size_t end = getRecordCount(); end > 0; end -= std::min(end, chunk_size)) {
        std::vector<uint8_t> candidate = smallest_input_;
        candidate.erase(
            candidate.begin() + std::ptrdiff_t(getRecordOffset(end - std::min(end, chunk_size))),
            candidate.begin() + std::ptrdiff_t(getRecordOffset(end)));
        tryCandidate(std::move(candidate));
      }
    }
  }

  bool tryMask(size_t first, size_t count, uint8_t mask) {
    std::vector<uint8_t> candidate = smallest_input_;
    for (size_t i = first; i < first + count; ++i) candidate[i] &= mask;
    return tryCandidate(std::move(candidate));
  }

  bool clearBytes() {
    bool changed = false;
    for (size_t i = 0; i < smallest_input_.size(); ++i) {
      // The trailing bytes of a record are usually irrelevant, so try to clear them together.
      changed |= tryMask(i, Input::kRecordSize - i % Input::kRecordSize, 0) || tryMask(i, 1, 0);
      // A record's first byte only selects the operation.
      if (i % Input::kRecordSize == 0) continue;
      for (unsigned bit = 0x80; bit != 0 && std::popcount(smallest_input_[i]) > 1; bit /= 2) {
        changed |= tryMask(i, 1, ~bit);
      }
    }
    return changed;
  }

  std::vector<uint8_t> smallest_input_;
  FailurePredicate still_fails_;
};

// reduceInput() is deterministic given the results of its predicate. So a new child process resumes
// after a crashed one by replaying this log, and the parent computes the result the same way.
struct PredicateLog {
  std::array<bool, 1 << 16> results;
  size_t result_count;
};

}  // namespace

std::vector<uint8_t> reduceInput(Bytes input, FailurePredicate still_fails) {
  return InputReducer(input, still_fails).runReduction();
}

llvm::Expected<std::vector<uint8_t>> reduceInputIsolated(Bytes input, FailurePredicate still_fails,
                                                         std::chrono::seconds time_limit) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point deadline = Clock::now() + time_limit;
  const SharedMemory<PredicateLog> predicate_log;
  const auto replay_log = [&](bool can_evaluate) {
    size_t next_index = 0;
    return reduceInput(input, [&](Bytes candidate) {
      if (next_index == predicate_log->result_count) {
        if (!can_evaluate || next_index == predicate_log->results.size() || Clock::now() > deadline)
          return false;
        predicate_log->results[predicate_log->result_count++] = false;
        const ScopedTimeout timeout(kDefaultTimeoutSeconds);
        predicate_log->results[next_index] = still_fails(candidate);
      }
      return predicate_log->results[next_index++];
    });
  };
  for (bool should_restart = true; should_restart;) {
    const size_t previous_count = predicate_log->result_count;
    llvm::Expected<IsolatedResult> outcome = runIsolated([&] {
      replay_log(/*can_evaluate=*/true);
      return llvm::json::Value(nullptr);
    });
    if (!outcome) return outcome.takeError();
    should_restart = outcome->crash_output && predicate_log->result_count > previous_count;
  }
  return replay_log(/*can_evaluate=*/false);
}

}  // namespace waitfuzz
