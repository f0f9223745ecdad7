#include "src/report/finding.h"

#include "src/support/format.h"
#include "src/support/process.h"

namespace waitfuzz {

void ExecutionPath::addLine(uint32_t line) {
  if (ranges.empty() || line != ranges.back().second + 1) ranges.emplace_back(line, line);
  ranges.back().second = line;
}

std::vector<uint32_t> ExecutionPath::listLines() const {
  std::vector<uint32_t> lines;
  for (const auto& [first, last] : ranges) {
    for (uint64_t line = first; line <= last; ++line) lines.push_back(line);
  }
  return lines;
}

std::string ExecutionPath::toString() const {
  // The middle of a long path is omitted.
  constexpr size_t kRangesAtEachEnd = 8;
  const auto format_position = [&](uint64_t position) {
    return has_addresses ? std::format("{:#x}", position) : std::to_string(position);
  };
  std::string text = has_addresses || empty() ? "" : "lines ";
  for (size_t i = 0; i < ranges.size(); ++i) {
    if (i == kRangesAtEachEnd && ranges.size() > 2 * kRangesAtEachEnd + 1) {
      text += ", ...";
      i = ranges.size() - kRangesAtEachEnd;
    }
    const auto [first, last] = ranges[i];
    text.append(i == 0 ? "" : ", ").append(format_position(first));
    if (last != first) text.append("-").append(format_position(last));
  }
  return text;
}

Finding makeCrashFinding(llvm::StringRef output) {
  return {.rule = Rule::GenCrash,
          .violation = makeProgramNote(0, "the compiler crashes: " + extractCrashSummary(output)),
          .similarity_key = kCrashKey,
          .signature = {kCrashKey},
          .output = {Language::PlainText, output.str()}};
}

SourceDocument::SourceDocument(std::string file, llvm::StringRef text, std::string member)
    : file_(std::move(file)), member_(std::move(member)) {
  text.split(lines_, '\n');
}

Location SourceDocument::getLocation(uint32_t line) const {
  return {.file = file_,
          .member = member_,
          .line = line,
          .text = line != 0 && line <= lines_.size() ? lines_[line - 1].str() : ""};
}

void attachSources(Finding& finding, const SourceDocument& program, const SourceDocument& output) {
  for (Note& note : finding.getAllNotes()) {
    const Document document = note.location.document;
    note.location =
        (document == Document::Program ? program : output).getLocation(note.location.line);
    note.location.document = document;
  }
}

void remapOutputLines(Finding& finding, llvm::function_ref<uint32_t(uint32_t)> get_new_line) {
  for (Note& note : finding.getAllNotes()) {
    Location& location = note.location;
    if (location.document == Document::Output && location.line != 0)
      location.line = get_new_line(location.line);
  }
  for (const uint32_t line : std::exchange(finding.path, {}).listLines())
    finding.path.addLine(get_new_line(line));
}

}  // namespace waitfuzz
