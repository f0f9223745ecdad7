// Runs LLVM's assembler on text, and keeps the code in memory instead of writing an object file.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "llvm/Support/Error.h"

#include "src/lift/code.h"
#include "src/lift/sources.h"

namespace waitfuzz {

struct AssemblerOptions {
  const Target* target = nullptr;
  std::string features;
  std::vector<std::string> include_directories;
  std::vector<std::pair<std::string, int64_t>> symbols;
};

class Assembly {
 public:
  // On failure, the error contains the assembler's diagnostics. If `options.features` does not
  // specify the wave size or the true16 mode, each alternative is tried.
  static llvm::Expected<std::unique_ptr<Assembly>> assembleFile(SourceFile file,
                                                                AssemblerOptions options);

  Assembly(SourceFile file, AssemblerOptions options);
  Assembly(const Assembly&) = delete;
  Assembly& operator=(const Assembly&) = delete;
  ~Assembly();

  const Code& getCode() const;
  const Sources& getSources() const { return sources_; }

  // For an instruction from a macro expansion, returns the line that invokes the macro.
  SourceLocation getLocation(const Origin& origin) const;

 private:
  class Invocation;

  Sources sources_;
  AssemblerOptions options_;
  std::unique_ptr<Invocation> invocation_;
};

}  // namespace waitfuzz
