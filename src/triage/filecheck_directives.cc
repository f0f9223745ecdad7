#include "src/triage/filecheck_directives.h"

#include <set>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include "oracles/encoding.h"
#include "oracles/rocdl.h"
#include "src/lift/opcodes.h"
#include "src/support/format.h"
#include "src/toolchain/toolchain.h"

namespace waitfuzz {
namespace {

using llvm::StringRef;

// Returns `std::nullopt` if `text` is not a wait instruction of `family`.
std::optional<WaitInstruction> parseWait(StringRef text, const Family& family) {
  const WaitFormat* format = family.findFormat(text.split(' ').first);
  if (format == nullptr) return std::nullopt;
  const auto words = llvm::expectedToOptional(
      getLinkedToolchain().assembleText(text.str(), getFamilyTargets(family).front()));
  if (!words || words->size() != 1) return std::nullopt;
  return WaitInstruction{format, static_cast<uint16_t>(words->front())};
}

class DirectiveBuilder {
 public:
  DirectiveBuilder(const Finding& finding, const Family& family)
      : finding_(finding), family_(family), is_mir_(finding.output.language == Language::Mir) {
    const Location& violation = finding.violation.location;
    bool in_body = !is_mir_;
    uint32_t line_number = 0;
    for (const StringRef line : llvm::split(finding.output.text, '\n')) {
      ++line_number;
      in_body = line.starts_with("body:") || (in_body && !line.contains(".amdgpu_metadata"));
      const StringRef text = line.split(';').first.trim();
      const StringRef opcode = is_mir_ ? findOpcodeName(text) : text.split(' ').first;
      if (!in_body || opcode.empty() || !llvm::isAlpha(opcode.front()) || opcode.contains(':'))
        continue;
      if (violation.document == Document::Output && line_number == violation.line)
        violation_index_ = lines_.size();
      lines_.push_back({line_number, text, opcode, getOpcodeInfoByName(opcode.upper()).kind});
    }
  }

  std::vector<CheckDirectives> buildCandidates() const {
    std::vector<CheckDirectives> candidates;
    const StringRef key = finding_.signature.key;
    if (finding_.output.language == Language::Mlir) {
      candidates.push_back(makeRocdlWaitDirectives());
    } else if (finding_.rule == Rule::EndScratch) {
      candidates.push_back({is_mir_ ? "CHECK-NOT: S_SENDMSG 3," : "CHECK-NOT: MSG_DEALLOC_VGPRS"});
    } else if (key == "member-count") {
      // m0 contains the member count in the bits above the barrier id (BAR-M0).
      candidates.push_back({std::format("CHECK: {}{{{{..$}}}}",
                                        StringRef(finding_.needed).split(' ').first.drop_back(2))});
    } else if (getRuleInfo(finding_.rule).category == RuleCategory::Barrier &&
               finding_.rule != Rule::BarBackoff) {
      candidates.push_back(makeBarrierOrderDirectives());
    } else if (violation_index_ && finding_.rule == Rule::MmScope) {
      candidates.push_back(makeCachePolicyDirectives(*violation_index_));
    } else if (violation_index_ && isCodeMotion(finding_.signature)) {
      candidates.push_back(
          makeReorderingDirectives(*violation_index_, /*move_up=*/!key.starts_with("hoisted")));
    } else if (violation_index_ && !finding_.needed.empty()) {
      for (const bool match_all_instructions : {false, true})
        candidates.push_back(makeAnchoredFixDirectives(*violation_index_, match_all_instructions));
    }
    candidates.push_back(makeCheckNotDirective());
    std::erase_if(candidates, std::mem_fn(&CheckDirectives::empty));
    return candidates;
  }

 private:
  struct Line {
    uint32_t line_number;
    StringRef text;
    StringRef opcode;
    Kind kind;
  };

  static bool isAnchor(const Line& line) {
    return line.kind >= Kind::Scalar || line.kind == Kind::Call || line.kind == Kind::Branch;
  }
  static std::string makeOpcodeDirective(const Line& line, const char* directive = "CHECK: ") {
    return directive + line.opcode.str();
  }

  // Returns a FileCheck pattern for a single instruction that waits until `counter` is at most
  // `bound`.
  std::string makeWaitPattern(Counter counter, unsigned bound) const {
    const std::string count_pattern = bound == 0 ? "0" : std::format("(0|{})", bound);
    std::set<std::string> alternatives;
    for (const WaitFormat& format : family_.getFormats()) {
      if (!llvm::is_contained(llvm::map_range(format.fields, std::mem_fn(&CounterField::counter)),
                              counter))
        continue;
      const bool has_named_counters =
          format.syntax == WaitFormat::Syntax::Named || format.syntax == WaitFormat::Syntax::Depctr;
      if (format.syntax == WaitFormat::Syntax::NullAndImmediate && counter != Counter::Vs) continue;
      if (has_named_counters && !is_mir_)
        return std::format("{{{{s_wait.*{}\\({}\\)}}}}", getName(counter), count_pattern);
      for (const uint16_t immediate : computeImmediates(format, {{counter, bound}})) {
        const std::string opcode = format.syntax == WaitFormat::Syntax::Depctr
                                       ? "S_WAITCNT_DEPCTR"
                                       : StringRef(format.mnemonic).upper();
        alternatives.insert(
            is_mir_
                ? std::format("{}{}{}", opcode,
                              format.syntax == WaitFormat::Syntax::NullAndImmediate ? ".* " : " ",
                              immediate)
                : toAssembly({&format, immediate}));
      }
    }
    return alternatives.size() == 1 && !is_mir_
               ? *alternatives.begin() + "{{$}}"
               : std::format("{{{{({})$}}}}", llvm::join(alternatives, "|"));
  }

  // Returns the immediates of `format` that encode `needed`, either as given or with its counts set
  // to 0, combined with a count of 0 on any subset of the format's tracked counters.
  std::set<uint16_t> computeImmediates(const WaitFormat& format, const Wait& needed) const {
    Wait drained;
    for (const CounterField& field : format.fields) {
      if (needed.waitsOn(field.counter)) drained.tightenBound(field.counter, 0);
    }
    std::vector<Wait> waits = {needed, drained};
    for (const CounterField& field : format.fields) {
      const bool is_tracked = format.syntax != WaitFormat::Syntax::Depctr ||
                              field.counter == Counter::VaVdst || field.counter == Counter::VmVsrc;
      for (size_t i = 0, wait_count = waits.size(); is_tracked && i < wait_count; ++i)
        waits.push_back(Wait(waits[i]).combineWith({{field.counter, 0}}));
    }
    std::set<uint16_t> immediates;
    for (const Wait& wait : waits) immediates.insert(packWait(format, wait).immediate);
    return immediates;
  }

  CheckDirectives makeFixDirectives() const {
    CheckDirectives directives;
    for (const StringRef step : llvm::split(finding_.needed, "; ")) {
      if (const std::optional<WaitInstruction> instruction = parseWait(step, family_)) {
        const Wait wait = decodeWait(family_, *instruction);
        const auto* counter = llvm::find_if(kCounters, [&](Counter c) { return wait.waitsOn(c); });
        if (counter != kCounters.end())
          directives.push_back("CHECK: " + makeWaitPattern(*counter, wait[*counter]));
        continue;
      }
      // `step` is an instruction, or the kind of a cache operation.
      std::string name = step.split(' ').first.str();
      std::ranges::replace(name, '-', '_');
      directives.push_back(
          "CHECK: " + (is_mir_
                           ? StringRef(name).upper()
                           : (name == "l1_inv" ? "wbinvl1" : (name == "l2_inv" ? "invl2" : name))));
    }
    return directives;
  }

  // Returns directives that expect the suggested fix before `lines_[violation_index]`. If
  // `match_all_instructions` is false, they match only the producer and the violating instruction
  // around the fix.
  CheckDirectives makeAnchoredFixDirectives(size_t violation_index,
                                            bool match_all_instructions) const {
    CheckDirectives directives;
    for (const auto [index, line] : llvm::enumerate(lines_)) {
      if (index == violation_index) llvm::append_range(directives, makeFixDirectives());
      const bool is_producer = !finding_.path.empty() &&
                               line.line_number == finding_.path.ranges.front().first &&
                               index < violation_index;
      if (index == violation_index ||
          (match_all_instructions
               ? line.kind != Kind::Wait && line.kind != Kind::Nop && line.opcode != "s_code_end"
               : is_producer))
        directives.push_back(makeOpcodeDirective(line));
    }
    return directives;
  }

  // Returns directives that expect the access at `violation_index` on the other side of the nearest
  // access or barrier: the preceding one if `move_up` is true, otherwise the following one.
  CheckDirectives makeReorderingDirectives(size_t violation_index, bool move_up) const {
    CheckDirectives directives;
    const Line* nearest_anchor = nullptr;
    for (const auto [index, line] : llvm::enumerate(lines_)) {
      if (index < violation_index && isAnchor(line)) {
        directives.push_back(makeOpcodeDirective(line));
        if (move_up) nearest_anchor = &line;
      }
      if (!move_up && nearest_anchor == nullptr && index > violation_index && isAnchor(line) &&
          line.opcode != lines_[violation_index].opcode)
        nearest_anchor = &line;
    }
    if (nearest_anchor == nullptr) return {};
    if (move_up) directives.pop_back();
    directives.push_back(
        makeOpcodeDirective(move_up ? *nearest_anchor : lines_[violation_index], "CHECK-NOT: "));
    directives.push_back(makeOpcodeDirective(move_up ? lines_[violation_index] : *nearest_anchor));
    return directives;
  }

  // Returns directives that expect the needed modifiers on the access at `violation_index`.
  CheckDirectives makeCachePolicyDirectives(size_t violation_index) const {
    CheckDirectives directives;
    for (const Line& line : llvm::ArrayRef(lines_).take_front(violation_index + 1)) {
      if (line.opcode == lines_[violation_index].opcode)
        directives.push_back(makeOpcodeDirective(line));
    }
    for (const StringRef modifier : llvm::split(finding_.needed, ' '))
      directives.push_back(std::format("CHECK-SAME: {}", modifier));
    return directives;
  }

  CheckDirectives makeBarrierOrderDirectives() const {
    CheckDirectives directives;
    for (const Line& line : lines_) {
      if (line.kind != Kind::BarrierWait) continue;
      for (const char* mnemonic : {"s_barrier_signal", "s_barrier_wait"})
        llvm::append_values(directives, "CHECK-NOT: s_barrier_",
                            std::format("CHECK: {}", mnemonic));
    }
    return directives;
  }

  CheckDirectives makeRocdlWaitDirectives() const {
    if (finding_.needed.empty()) return {"CHECK-NOT: rocdl.s.wait"};
    CheckDirectives directives;
    for (const StringRef step : llvm::split(finding_.needed, "; ")) {
      const std::optional<WaitInstruction> wait = parseWait(step, family_);
      if (!wait) return {};
      const auto* op = std::ranges::find(kRocdlWaits, wait->format->mnemonic, &RocdlWait::mnemonic);
      if (op != std::end(kRocdlWaits)) {
        directives.push_back(std::format("CHECK-DAG: {} {}{{{{$}}}}", op->name, wait->immediate));
        continue;
      }
      // ROCDL has no single operation for this wait instruction.
      const Wait counts = decodeWait(family_, *wait);
      for (const CounterField& field : wait->format->fields) {
        directives.push_back(field.counter == Counter::Vs
                                 ? "CHECK-DAG: {{vscnt|storecnt}}"
                                 : std::format("CHECK-DAG: rocdl.s.wait.{} {}{{{{$}}}}",
                                               getName(field.counter), counts[field.counter]));
      }
    }
    return directives;
  }

  CheckDirectives makeCheckNotDirective() const {
    std::string pattern;
    const size_t last_index = violation_index_.value_or(lines_.size() - 1);
    for (size_t i = violation_index_ ? last_index - std::min<size_t>(last_index, 1) : 0;
         i < std::min(last_index + 1, lines_.size()); ++i) {
      pattern += (pattern.empty() ? "" : "([[:space:]]|.)*") +
                 llvm::Regex::escape(lines_[i].text.split('{').first.trim());
    }
    return {"CHECK-NOT: {{" + (pattern.empty() ? "." : pattern) + "}}"};
  }

  const Finding& finding_;
  const Family& family_;
  bool is_mir_;
  std::vector<Line> lines_;  // The output lines that contain an instruction.
  std::optional<size_t> violation_index_;
};

}  // namespace

std::vector<CheckDirectives> buildCandidateDirectives(const Finding& finding,
                                                      const Family& family) {
  return DirectiveBuilder(finding, family).buildCandidates();
}

}  // namespace waitfuzz
