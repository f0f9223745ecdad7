// The files of one assembly input, both as written and as preprocessed for the assembler.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/SourceMgr.h"

#include "src/lift/directives.h"

namespace waitfuzz {

// Each line of `preprocessed_text` corresponds to the same line of `text`.
struct SourceFile {
  std::string name;
  std::string text;
  std::string preprocessed_text;
  DeclaredTarget declared_target;
  bool is_listing = false;

  static SourceFile preprocessText(std::string name, std::string text);

  // `line_number` is 1-based. Returns an empty string if it is out of range.
  llvm::StringRef getLine(uint32_t line_number) const;
  uint32_t getLineNumber(const char* position) const;

  // The offset of each line, computed on first use.
  mutable std::vector<uint32_t> line_offsets;
  mutable std::vector<uint32_t> preprocessed_line_offsets;
};

struct SourceLocation {
  const SourceFile* file = nullptr;
  uint32_t line = 0;
};

class Sources {
 public:
  explicit Sources(SourceFile main_file) { files_.push_back(std::move(main_file)); }

  const SourceFile& getMainFile() const { return files_.front(); }
  const std::deque<SourceFile>& getFiles() const { return files_; }
  // Returns a source manager that has the main file loaded and searches `include_directories`.
  std::unique_ptr<llvm::SourceMgr> createSourceManager(
      const std::vector<std::string>& include_directories);
  // Returns std::nullopt if `text` points into no file, as for a macro expansion.
  std::optional<SourceLocation> findLocation(const char* text) const;
  // Sets whether subsequently included files are read without preprocessing, as for .incbin.
  void setVerbatimIncludes(bool verbatim) { verbatim_ = verbatim; }

 private:
  class IncludeFileSystem;

  std::deque<SourceFile> files_;
  bool verbatim_ = false;
};

}  // namespace waitfuzz
