#include "src/triage/finding_text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/raw_ostream.h"

#include "src/report/report.h"
#include "src/toolchain/tools.h"

namespace waitfuzz {

std::string formatFinding(const Finding& finding, const FuzzTarget& target,
                          const Program& program) {
  std::string text;
  llvm::raw_string_ostream out(text);
  Finding located = finding;
  attachSources(located, {target.getProgramFileName(), program.text},
                {finding.output.getFileName(), finding.output.text});
  printFinding(out, located);
  out << "command: " << getReproCommand(finding, target, program) << "\n";
  return text;
}

std::string getReproCommand(const Finding& finding, const FuzzTarget& target,
                            const Program& program) {
  return finding.output.command.empty()
             ? target.make_command(program.options, target.getProgramFileName())
             : finding.output.command;
}

std::string getPortableReproCommand(const Finding& finding, const FuzzTarget& target,
                                    const Program& program, const std::string& file) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char*> tokens;
  llvm::cl::TokenizeGNUCommandLine(getReproCommand(finding, target, program), saver, tokens);
  const Tools& tools = getSelectedTools();
  std::vector<std::string> portable_tokens;
  for (const llvm::StringRef token : tokens) {
    if (token == "|" || token == "<" || token == target.getProgramFileName()) {
      portable_tokens.push_back(token == target.getProgramFileName() ? file : token.str());
    } else if (!portable_tokens.empty() && portable_tokens.back() != "|") {
      portable_tokens.push_back(toShell({token.str()}));
    } else if (tools.compiler && token == tools.compiler->getPath()) {
      portable_tokens.emplace_back(tools.compiler->canReadMir() ? "llc" : "clang");
    } else {
      portable_tokens.emplace_back(token == tools.mlir_opt ? "mlir-opt"
                                                           : llvm::sys::path::filename(token));
    }
  }
  return llvm::join(portable_tokens, " ");
}

Finding makeCompilerCrashFinding(const Program& program, const std::string& output) {
  Finding finding = makeCrashFinding(output);
  finding.signature.attributes = program.attributes;
  finding.signature.context = {std::string(program.options.getFamily().getName())};
  return finding;
}

}  // namespace waitfuzz
