// A user's source program, and the target that it names.
#pragma once

#include <string>
#include <vector>

#include "llvm/Support/Error.h"

#include "src/program/language.h"
#include "src/program/program.h"

namespace waitfuzz {

struct SourceText {
  std::string name;
  std::string text;
  Language language = Language::Ir;
};

// Error messages omit the file name, which the caller prepends.
llvm::Expected<SourceText> readSource(const std::string& path);
llvm::Expected<SourceText> parseSource(const std::string& path, llvm::StringRef bytes);

// Whether `text` has a line that occurs only in LLVM IR, MIR or MLIR.
bool looksLikeSource(llvm::StringRef text);

// A flag of the llc driver, which the backend library does not register.
inline constexpr const char* kRunPassFlag = "-run-pass=";
bool hasRunPassFlag(const CompileOptions& options);
// Removes the -run-pass flags from `options`, and returns the passes that they name.
std::vector<std::string> takeRunPasses(CompileOptions& options);

// Fills in the target and the triple from `source` where `options` has none. As in the backend, a
// function's own GPU overrides the given one. Bitcode that the linked LLVM cannot read is an error
// unless `has_external_compiler`.
llvm::Expected<CompileOptions> completeCompileOptions(const SourceText& source,
                                                      CompileOptions options,
                                                      bool has_external_compiler);

}  // namespace waitfuzz
