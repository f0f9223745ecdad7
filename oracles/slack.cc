#include "oracles/slack.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "oracles/scoreboard.h"

namespace waitfuzz {
namespace {

class SlackFinder {
 public:
  SlackFinder(Function code, std::span<const Obligation> obligations)
      : code_(std::move(code)), predecessors_(code_) {
    initial_hazard_count_ = scoreboard_.checkFunction(code_).hazards.size();
    for (const Obligation& obligation : obligations) {
      if (!findViolation(code_, predecessors_, obligation))
        satisfied_obligations_.push_back(&obligation);
    }
  }

  std::vector<Slack> findWeakerWaits(const std::function<bool(const Instruction&)>& may_change) {
    std::vector<Slack> slacks;
    for (uint32_t i = 0; i < code_.instructions.size(); ++i) {
      const Instruction& instruction = code_.instructions[i];
      if (instruction.kind != Kind::Wait || !may_change(instruction)) continue;
      for (const Counter counter : kCounters) {
        if (!instruction.wait.waitsOn(counter) ||
            (code_.family->getQueuesOnCounter(counter) & kCompletionQueues) == 0)
          continue;
        if (const std::optional<unsigned> bound = findWeakestBound(i, counter))
          slacks.push_back({i, counter, *bound});
      }
    }
    // Two waits may each be redundant only while the other remains.
    std::erase_if(slacks, [&](const Slack& slack) {
      const unsigned original_bound = setBound(slack);
      const bool is_safe = isSafe(/*include_may_alias=*/true);
      if (!is_safe) setBound({slack.instruction, slack.counter, original_bound});
      return !is_safe;
    });
    return slacks;
  }

 private:
  // Returns the previous bound.
  unsigned setBound(const Slack& slack) {
    Wait& wait = code_.instructions[slack.instruction].wait;
    const Wait old_wait = std::exchange(wait, {});
    for (const Counter counter : kCounters)
      wait.tightenBound(counter, counter == slack.counter ? slack.bound : old_wait[counter]);
    return old_wait[slack.counter];
  }

  bool isSafe(bool include_may_alias) {
    return scoreboard_.checkFunction(code_).hazards.size() <= initial_hazard_count_ &&
           std::ranges::none_of(satisfied_obligations_, [&](const Obligation* obligation) {
             return (include_may_alias || !obligation->is_conditional) &&
                    findViolation(code_, predecessors_, *obligation);
           });
  }

  std::optional<unsigned> findWeakestBound(uint32_t instruction, Counter counter) {
    const unsigned limit = code_.family->getLimit(counter);
    const unsigned original_bound = code_.instructions[instruction].wait[counter];
    const auto is_bound_safe = [&](unsigned bound, bool include_may_alias) {
      setBound({instruction, counter, bound >= limit ? Wait::kNone : bound});
      const bool safe = isSafe(include_may_alias);
      setBound({instruction, counter, original_bound});
      return safe;
    };
    if (!is_bound_safe(original_bound + 1, /*include_may_alias=*/true)) return std::nullopt;
    unsigned safe = original_bound + 1;
    for (unsigned unsafe = limit + 1, candidate = limit; unsafe - safe > 1;
         candidate = (safe + unsafe) / 2) {
      (is_bound_safe(candidate, /*include_may_alias=*/true) ? safe : unsafe) = candidate;
    }
    if (safe == limit) return Wait::kNone;
    return is_bound_safe(safe + 1, /*include_may_alias=*/false) ? std::nullopt
                                                                : std::optional(safe);
  }

  Function code_;
  Predecessors predecessors_;
  Scoreboard scoreboard_;
  size_t initial_hazard_count_;
  std::vector<const Obligation*> satisfied_obligations_;
};

}  // namespace

std::vector<Slack> findSlack(Function code, std::span<const Obligation> obligations,
                             const std::function<bool(const Instruction&)>& may_change) {
  return SlackFinder(std::move(code), obligations).findWeakerWaits(may_change);
}

}  // namespace waitfuzz
