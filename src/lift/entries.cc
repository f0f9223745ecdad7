#include "src/lift/entries.h"

#include <algorithm>

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"

#include "src/lift/decoder.h"

namespace waitfuzz {
namespace {

class RemainingCodeLifter {
 public:
  RemainingCodeLifter(const Code& code, const Section& section,
                      llvm::function_ref<void(LiftedFunction)> on_function)
      : code_(code),
        section_(section),
        on_function_(on_function),
        covered_((section.bytes.size() + 3) / 4),
        instruction_budget_(4 * covered_.size() + 100'000) {}

  void markCovered(llvm::ArrayRef<ByteRange> ranges) {
    for (const auto& [begin, end] : ranges) {
      const size_t end_word = std::min<size_t>((size_t{end} + 3) / 4, covered_.size());
      covered_.set(std::min<size_t>(begin / 4, end_word), end_word);
    }
  }

  void liftUncoveredCode() {
    markCovered(section_.data_ranges);
    if (section_.function_starts.empty() && !section_.origins.empty())
      liftIfUncovered(section_.origins.front().offset);
    for (const Label::Kind kind : {Label::Kind::Global, Label::Kind::Local}) {
      for (const Label& label : section_.labels) {
        if (label.kind == kind) liftIfUncovered(label.offset);
      }
    }
    for (const Label& label : section_.labels) {
      if (label.startsFunction() && label.end) markCovered({{label.offset, *label.end}});
    }
    for (const Origin& origin : section_.origins) liftIfUncovered(origin.offset);
    if (!section_.origins.empty()) return;
    for (int word_index = covered_.find_first_unset(); word_index >= 0;
         word_index = covered_.find_next_unset(word_index))
      liftIfUncovered(4 * word_index);
  }

 private:
  void liftIfUncovered(uint32_t offset) {
    if (offset >= section_.bytes.size() || covered_[offset / 4]) return;
    const Label* label = section_.findLabel(offset);
    const bool has_named_label = label != nullptr && label->kind >= Label::Kind::Local;
    const bool is_fragment = section_.function_starts.empty();
    const Origin* origin = section_.findOrigin(offset);
    const bool starts_fragment = is_fragment && origin != nullptr && origin == &section_.origins[0];
    if (!starts_fragment && !(is_fragment && has_named_label) &&
        Decoder::getThreadInstance(*code_.target, code_.modes).isPadding(section_, offset))
      return;
    // Words from data directives count as code if they are labeled and form a complete routine.
    const bool may_be_data = !is_fragment && !section_.origins.empty() &&
                             (origin == nullptr || origin->offset != offset || origin->is_data);
    if (may_be_data && !has_named_label) return;

    // A second entry point is followed through covered code, within a linear instruction budget.
    const bool follows_covered = has_named_label && instruction_budget_ != 0;
    LiftedFunction lifted =
        liftFunction(code_, section_, offset, follows_covered ? nullptr : &covered_);
    const std::vector<Instruction>& instructions = lifted.function.instructions;
    instruction_budget_ -= std::min(instruction_budget_, instructions.size());
    const auto is_exit = [](const Instruction& instruction) {
      return instruction.kind == Kind::End || instruction.kind == Kind::Return;
    };
    if (may_be_data && (lifted.has_undecodable_instruction || llvm::none_of(instructions, is_exit)))
      return;
    lifted.instruction_count = std::min<size_t>(
        lifted.instruction_count, llvm::count_if(instructions, [&](const Instruction& instruction) {
          return !covered_[instruction.offset / 4];
        }));
    markCovered(lifted.ranges);
    on_function_(std::move(lifted));
  }

  const Code& code_;
  const Section& section_;
  llvm::function_ref<void(LiftedFunction)> on_function_;
  llvm::BitVector covered_;  // One bit per 32-bit word.
  size_t instruction_budget_;
};

}  // namespace

std::vector<EntryPoint> findEntryPoints(const Code& code) {
  std::vector<EntryPoint> entries;
  for (const Section& section : code.sections) {
    for (const uint32_t offset : section.function_starts) entries.push_back({&section, offset});
  }
  return entries;
}

void liftRemainingCode(const Code& code, const Section& section, llvm::ArrayRef<ByteRange> covered,
                       llvm::function_ref<void(LiftedFunction)> on_function) {
  RemainingCodeLifter search(code, section, on_function);
  search.markCovered(covered);
  search.liftUncoveredCode();
}

}  // namespace waitfuzz
