#include "src/check/code_check.h"

#include <algorithm>
#include <map>
#include <set>

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Parallel.h"

#include "src/check/function_summary.h"
#include "src/check/suppression.h"
#include "src/lift/decoder.h"
#include "src/lift/entries.h"

namespace waitfuzz {
namespace {

class FindingBuilder {
 public:
  FindingBuilder(const CodeInput& input, const FunctionSummary& function_summary, Report& report)
      : input_(input),
        function_summary_(function_summary),
        section_(*function_summary.section),
        report_(report) {}

  void addFindings() {
    ++report_.function_count;
    report_.instruction_count += function_summary_.instruction_count;
    if (!function_summary_.unchecked_reason.empty()) {
      report_.unchecked.push_back(
          {{getLocation(function_summary_.unchecked_offset), function_summary_.unchecked_reason},
           function_summary_.name.str()});
    }
    // Hazards are one finding if they have the same first producer or, as in a macro, the same
    // line.
    std::map<std::pair<Level, uint64_t>, size_t> indices_by_producer;
    std::map<std::tuple<Level, std::string, uint32_t, Rule>, size_t> indices_by_line;
    for (const InstructionHazards& hazards : function_summary_.hazards) {
      const HazardSummary& summary = hazards.summary;
      if (isSuppressed(summary)) {
        ++report_.suppressed_count;
        continue;
      }
      Location location = getLocation(summary.position);
      const Level level = getLevel(summary.rule, summary.dispute);
      const std::tuple line_key(level, location.file, location.line, summary.rule);
      size_t finding_index = report_.findings.size();
      if (location.line != 0)
        finding_index = indices_by_line.try_emplace(line_key, finding_index).first->second;
      if (finding_index == report_.findings.size())
        finding_index =
            indices_by_producer.try_emplace({level, hazards.producer_offset}, finding_index)
                .first->second;
      if (location.line != 0) indices_by_line[line_key] = finding_index;
      if (finding_index < report_.findings.size()) {
        report_.findings[finding_index].repeats.push_back(std::move(location));
      } else {
        report_.findings.push_back(buildFinding(hazards));
      }
    }
  }

 private:
  SourceLocation getSourceLocation(uint32_t offset) const {
    const Origin* origin = input_.assembly != nullptr ? section_.findOrigin(offset) : nullptr;
    return origin != nullptr ? input_.assembly->getLocation(*origin) : SourceLocation();
  }

  std::string printInstruction(uint32_t offset) const {
    return Decoder::getThreadInstance(*input_.code.target, function_summary_.modes)
        .printInstruction(section_, offset);
  }

  Location getLocation(uint32_t offset) const {
    if (const auto [file, line] = getSourceLocation(offset); file != nullptr) {
      return {.file = file->name, .line = line, .text = file->getLine(line).str()};
    }
    return {.file = input_.file,
            .member = input_.member,
            .address = section_.address + offset,
            .text = "    " + printInstruction(offset)};
  }

  bool isSuppressed(const HazardSummary& summary) const {
    const auto [file, line] = getSourceLocation(summary.position);
    return file != nullptr && waitfuzz::isSuppressed({file, line}, summary.rule);
  }

  // Appends the disassembled instruction to `text` if the source line does not contain it, as in a
  // macro invocation or a data directive.
  Note makeNote(uint32_t offset, std::string text) const {
    Note note{getLocation(offset), std::move(text)};
    const std::string instruction = printInstruction(offset);
    const std::string mnemonic_prefix = llvm::StringRef(instruction).take_front(4).str();
    if (!llvm::StringRef(note.location.text).contains_insensitive(mnemonic_prefix))
      note.message += ", in `" + instruction + "`";
    return note;
  }

  ExecutionPath locatePath(std::span<const Range> offsets) const {
    ExecutionPath path{.has_addresses = input_.assembly == nullptr};
    for (const auto& [first, last] : offsets) {
      const SourceLocation start = getSourceLocation(first);
      path.ranges.push_back(start.file != nullptr
                                ? Range(start.line, getSourceLocation(last).line)
                                : Range(section_.address + first, section_.address + last));
    }
    return path;
  }

  Finding buildFinding(const InstructionHazards& hazards) const {
    Finding finding = makeFinding(hazards.summary, [&](uint32_t offset, std::string message) {
      return makeNote(offset, std::move(message));
    });
    finding.path = locatePath(hazards.path);
    finding.function = function_summary_.name;
    finding.mcpu = input_.code.target->name;
    finding.similarity_key = hazards.similarity_key;
    return finding;
  }

  const CodeInput& input_;
  const FunctionSummary& function_summary_;
  const Section& section_;
  Report& report_;
};

// Code without a symbol may reach a function, whose results must not be reported twice.
void checkRemainingCode(const Code& code, const Section& section,
                        llvm::ArrayRef<FunctionSummary> functions,
                        llvm::function_ref<FunctionSummary(LiftedFunction)> check_function,
                        std::vector<FunctionSummary>& function_summaries) {
  std::vector<ByteRange> covered;
  llvm::DenseSet<uint32_t> reported;
  llvm::DenseSet<uint32_t> unchecked;
  for (const FunctionSummary& function_summary : functions) {
    llvm::append_range(covered, function_summary.ranges);
    for (const InstructionHazards& hazards : function_summary.hazards)
      reported.insert(hazards.summary.position);
    if (!function_summary.unchecked_reason.empty())
      unchecked.insert(function_summary.unchecked_offset);
  }
  liftRemainingCode(code, section, covered, [&](LiftedFunction lifted) {
    FunctionSummary& function_summary =
        function_summaries.emplace_back(check_function(std::move(lifted)));
    std::erase_if(function_summary.hazards, [&](const InstructionHazards& hazards) {
      return !reported.insert(hazards.summary.position).second;
    });
    if (!function_summary.unchecked_reason.empty() &&
        !unchecked.insert(function_summary.unchecked_offset).second)
      function_summary.unchecked_reason.clear();
  });
}

}  // namespace

Report checkCode(const CodeInput& input, bool strict,
                 llvm::function_ref<void(size_t)> on_function) {
  const std::vector<EntryPoint> entries = findEntryPoints(input.code);
  std::vector<FunctionSummary> function_summaries(entries.size());
  const auto check_lifted = [&](LiftedFunction lifted) {
    lifted.function.modes.strict = strict;
    FunctionSummary function_summary = summarizeFunction(input.code, lifted);
    on_function(lifted.instruction_count);
    return function_summary;
  };
  const auto check_entry = [&](size_t i) {
    function_summaries[i] =
        check_lifted(liftFunction(input.code, *entries[i].section, entries[i].offset));
  };
  // For small code, starting threads takes longer than the check.
  constexpr size_t kMinParallelBytes = 256 << 10;
  if (input.code.size() < kMinParallelBytes) {
    for (size_t i = 0; i < entries.size(); ++i) check_entry(i);
  } else {
    llvm::parallelFor(0, entries.size(), check_entry);
  }

  std::vector<FunctionSummary> remaining_code_summaries;
  for (llvm::ArrayRef<FunctionSummary> unprocessed = function_summaries;
       const Section& section : input.code.sections) {
    const size_t function_count = section.function_starts.size();
    checkRemainingCode(input.code, section, unprocessed.take_front(function_count), check_lifted,
                       remaining_code_summaries);
    unprocessed = unprocessed.drop_front(function_count);
  }

  Report report{.gpus = {std::string(input.code.target->name)}};
  for (const FunctionSummary& function_summary :
       llvm::concat<const FunctionSummary>(function_summaries, remaining_code_summaries))
    FindingBuilder(input, function_summary, report).addFindings();
  if (input.assembly == nullptr) return report;
  for (const SourceFile& file : input.assembly->getSources().getFiles())
    llvm::append_range(report.warnings, findUnknownRuleIds(file));
  return report;
}

}  // namespace waitfuzz
