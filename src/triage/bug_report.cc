#include "src/triage/bug_report.h"

#include "llvm/ADT/StringExtras.h"

#include "src/report/report.h"
#include "src/support/format.h"
#include "src/triage/finding_text.h"
#include "src/triage/lit_test.h"

namespace waitfuzz {
namespace {

using llvm::StringRef;

// Returns `text` as a Markdown code block, with a longer fence than any backtick run in `text`.
std::string formatCodeBlock(StringRef language, StringRef text) {
  std::string fence = "```";
  while (text.contains(fence)) fence += '`';
  return std::format("{}{}\n{}\n{}\n\n", fence, language, text.rtrim(), fence);
}

std::string escapeMarkdownLine(StringRef text) {
  std::string escaped;
  for (const char c : text.split('\n').first) {
    if (StringRef("\\`*[]<>&@#|~").contains(c)) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

// Returns `text` with each remark appended to its line as a comment. For assembly, only
// instructions and labels are kept.
std::string annotateWithRemarks(const Finding& finding, Document document, StringRef text,
                                Language language) {
  const bool is_assembly = language == Language::Assembly;
  // The body of a MIR function is a YAML string, which has its own comments.
  const std::string_view comment_prefix =
      getLanguageInfo(language == Language::Mir ? Language::Ir : language).comment_prefix;
  std::string result;
  uint32_t line_number = 0;
  for (const StringRef line : llvm::split(text, '\n')) {
    ++line_number;
    const StringRef code = line.split(';').first.trim();
    if (is_assembly && code == ".amdgpu_metadata") break;
    if (is_assembly && (code.empty() || (code.starts_with(".") && !code.starts_with(".LBB"))))
      continue;
    result += is_assembly ? line.split(';').first.rtrim() : line;
    for (const Note& note : finding.getAllNotes()) {
      if (note.location.document != document || note.location.line != line_number) continue;
      result += std::format("  {}{}{}", comment_prefix,
                            &note == &finding.violation ? " <== VIOLATION: " : " <== ",
                            StringRef(note.message).split('\n').first);
    }
    result += "\n";
  }
  return result;
}

std::string formatRuleSection(const Finding& finding) {
  const RuleInfo& rule = getRuleInfo(finding.rule);
  std::string text = std::format("## Rule\n\n{}: {}\n\n", rule.id, rule.description);
  for (const RuleSourceInfo& source : rule.listSources())
    text += std::format("- Source: {}\n", source.description);
  if (const DisputeInfo* dispute = findDispute(getName(finding.dispute)))
    text += std::format("- Disputed: {}\n", dispute->question);
  return text + "\n" + "Found by waitfuzz, from the output alone. It was not run on a GPU.\n\n";
}

}  // namespace

std::string makeBugReport(const StoredFinding& stored_finding, const Finding& finding,
                          const std::string& lit_test) {
  const Program& program = stored_finding.program;
  const StringRef language = getLanguageInfo(stored_finding.target->language).markdown_name;
  const bool is_mlir_output = finding.output.language == Language::Mlir;

  std::string text = std::format(
      "# {}[AMDGPU] {}: {}\n\n", is_mlir_output ? "[mlir]" : "", program.options.target->name,
      escapeMarkdownLine(stored_finding.title.empty() ? stored_finding.message
                                                      : stored_finding.title));
  text += std::format("In the {} below, {}.",
                      finding.violation.location.document == Document::Output ? "output" : "input",
                      escapeMarkdownLine(stored_finding.message));
  const char* quote = stored_finding.needed.starts_with("s_") ? "`" : "";
  if (!stored_finding.needed.empty())
    text += std::format(" It needs {}{}{}.", quote, stored_finding.needed, quote);
  if (!stored_finding.blamed_pass.empty())
    text += std::format(" The violation first appears {}{}`.",
                        stored_finding.getParsedSignature().key == kCrashKey ? "in `" : "after `",
                        stored_finding.blamed_pass);
  if (!stored_finding.upstream.empty())
    text += std::format(" See also {}.", escapeMarkdownLine(stored_finding.upstream));

  text += std::format(
      "\n\n## Input\n\nAs `{}`:\n\n{}", stored_finding.target->getProgramFileName(),
      formatCodeBlock(language, annotateWithRemarks(finding, Document::Program, program.text,
                                                    stored_finding.target->language)));
  text +=
      "## Command\n\n" +
      formatCodeBlock("sh", getPortableReproCommand(finding, *stored_finding.target, program,
                                                    stored_finding.target->getProgramFileName()));
  text += "## Output\n\n" +
          formatCodeBlock(is_mlir_output ? language : "",
                          annotateWithRemarks(finding, Document::Output, finding.output.text,
                                              finding.output.language));
  for (const Note& note : finding.getAllNotes()) {
    if (note.message.contains('\n')) text += formatCodeBlock("", note.message);
  }
  text += formatRuleSection(finding);
  text += "## Releases\n\n| release | result |\n|---|---|\n";
  for (const CompilerResult& compiler_result : stored_finding.compiler_results) {
    const auto is_same_release = [&](const CompilerResult& other) {
      return StringRef(other.release).split('.').first ==
             StringRef(compiler_result.release).split('.').first;
    };
    const bool is_ambiguous =
        std::ranges::count_if(stored_finding.compiler_results, is_same_release) > 1;
    text +=
        std::format("| {}{} | {} |\n", compiler_result.release,
                    is_ambiguous ? " (" + compiler_result.role + ")" : "", compiler_result.result);
  }
  return std::format("{}\n## Test\n\nAs `{}`:\n\n{}", text, getLitTestName(*stored_finding.target),
                     StringRef(formatCodeBlock(language, lit_test)).drop_back());
}

}  // namespace waitfuzz
