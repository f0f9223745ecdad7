#include "src/triage/lit_test.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/FileCheck/FileCheck.h"
#include "llvm/Support/SourceMgr.h"

#include "src/support/format.h"
#include "src/triage/filecheck_directives.h"
#include "src/triage/finding_text.h"

namespace waitfuzz {
namespace {

bool passesFileCheck(const CheckDirectives& directives, llvm::StringRef output) {
  llvm::FileCheck checker({});
  llvm::SourceMgr sources;
  sources.setDiagHandler([](const llvm::SMDiagnostic&, void*) {});
  const auto add_buffer = [&](llvm::StringRef text) {
    llvm::SmallString<0> canonical;
    auto buffer = llvm::MemoryBuffer::getMemBufferCopy(
        checker.CanonicalizeFile(*llvm::MemoryBuffer::getMemBufferCopy(text), canonical));
    return sources.getMemoryBuffer(sources.AddNewSourceBuffer(std::move(buffer), {}))->getBuffer();
  };
  return checker.readCheckFile(sources, add_buffer(llvm::join(directives, "\n"))) ||
         checker.checkInput(sources, add_buffer(output));
}

struct LitTest {
  std::string run_line;
  CheckDirectives directives;
};

LitTest buildLitTest(const Finding& finding, const FuzzTarget& target, const Program& program) {
  std::vector<std::string> stages;
  const std::string command = getPortableReproCommand(finding, target, program, "%s");
  for (const llvm::StringRef stage : llvm::split(command, " | ")) stages.push_back(stage.str());
  const std::string& key = finding.signature.key;
  // A feature that the GPU lacks must produce a diagnostic. `not` also fails on a crash.
  if (key == "foreign-instruction") {
    stages.back() = "not " + stages.back() + " 2>&1";
    return {llvm::join(stages, " | "), {"CHECK: {{error|ERROR}}"}};
  }
  if (key == "invalid-assembly") {
    stages.push_back(std::format(
        "llvm-mc -triple={} -mcpu={}{}{}", program.options.triple, program.options.target->name,
        program.options.features.empty() ? "" : " -mattr=", program.options.features));
  }
  const std::string run_line = llvm::join(stages, " | ");
  // A tool in the pipeline fails, so the test only checks that the output is complete.
  if (finding.level == Level::Crash || key == "invalid-assembly")
    return {run_line, {"CHECK: {{s_endpgm|s_set_?pc|S_ENDPGM|RETURN|_return}}"}};
  const std::vector<CheckDirectives> candidates =
      buildCandidateDirectives(finding, program.options.getFamily());
  const auto failing = llvm::find_if(candidates, [&](const CheckDirectives& directives) {
    return !passesFileCheck(directives, finding.output.text);
  });
  return {run_line, failing != candidates.end() ? *failing : candidates.back()};
}

}  // namespace

std::string makeLitTest(const Finding& finding, const FuzzTarget& target, const Program& program) {
  const std::string_view comment_prefix = getLanguageInfo(target.language).comment_prefix;
  const LitTest test = buildLitTest(finding, target, program);
  std::string text = std::format("{} RUN: {} | FileCheck %s\n\n{} {}, {}\n", comment_prefix,
                                 test.run_line, comment_prefix, getId(finding.rule),
                                 llvm::StringRef(finding.violation.message).split('\n').first);
  for (const std::string& directive : test.directives)
    text += std::format("{} {}\n", comment_prefix, directive);
  // Omit comment lines: if `program` came from another test, lit would apply that test's
  // directives.
  for (const llvm::StringRef line : llvm::split(program.text, '\n')) {
    if (!line.ltrim().starts_with(comment_prefix)) text.append("\n").append(line);
  }
  return text;
}

std::string getLitTestName(const FuzzTarget& target) {
  return makeFileName("test", target.language);
}

}  // namespace waitfuzz
