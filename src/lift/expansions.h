// Maps text in the expansion of a macro or repeat directive back to its source line.
#pragma once

#include <map>
#include <utility>

#include "llvm/Support/SourceMgr.h"

#include "src/lift/sources.h"

namespace waitfuzz {

class ExpansionMap {
 public:
  ExpansionMap(const Sources& sources, const llvm::SourceMgr& source_manager)
      : sources_(sources), source_manager_(source_manager) {}

  // Records that the statement at `invocation` created the source manager's buffer `buffer_id`.
  void addBuffer(unsigned buffer_id, const char* invocation);

  // For `text` in a macro expansion, returns the line that invokes the macro. In .rept or .irp,
  // returns the corresponding line of the repeated block.
  SourceLocation findLocation(const char* text) const;

 private:
  struct Expansion {
    unsigned buffer_id;
    const char* invocation;
  };

  // Returns the number of lines between `directive` and its .endr, or 0 if it is not a repeat.
  uint32_t countRepeatedLines(SourceLocation directive) const;

  const Sources& sources_;
  const llvm::SourceMgr& source_manager_;
  std::map<const char*, Expansion> expansions_;  // Keyed by the start of the buffer.
  mutable std::map<std::pair<const SourceFile*, uint32_t>, uint32_t> line_counts_;
};

}  // namespace waitfuzz
