// Final machine code as bytes, read from a binary or produced by the assembler.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/MC/MCInst.h"

#include "oracles/function.h"

namespace waitfuzz {

struct Label {
  // In ascending order of precedence among labels at the same offset.
  enum class Kind : uint8_t { Missing, Temporary, Local, Global, Function, Kernel };

  uint32_t offset;
  Kind kind;
  llvm::StringRef name;
  // A kernel descriptor may override Code::modes.
  Modes modes;
  std::optional<uint32_t> end;  // Computed from the symbol's size.

  bool startsFunction() const { return kind >= Kind::Function; }
};

// The half-open offset range [first, second).
using ByteRange = std::pair<uint32_t, uint32_t>;

// The position in the source text from which the bytes at `offset` were assembled.
struct Origin {
  uint32_t offset;
  bool is_data;  // Emitted by a data directive, not by an instruction.
  const char* text;
};

struct Section {
  llvm::ArrayRef<uint8_t> bytes;
  uint64_t address = 0;
  // Each is sorted by offset. Labels at the same offset are in descending order of Label::Kind.
  std::vector<Label> labels;
  std::vector<uint32_t> relocations;
  std::vector<Origin> origins;
  std::vector<uint32_t> function_starts;  // Computed from `labels` by sortByOffset().
  // The ranges that the binary's symbols declare as data.
  std::vector<ByteRange> data_ranges;
  // Only for targets that LLVM cannot disassemble: the parsed instructions, keyed by offset. The
  // flags of each MCInst store its encoded size.
  std::unordered_map<uint32_t, llvm::MCInst> parsed_instructions;

  void sortByOffset();
  // Returns whether a relocation starts in [offset, offset + size).
  bool isRelocated(uint32_t offset, uint32_t size) const;
  // Returns the last origin at or before `offset`, or null if there is none.
  const Origin* findOrigin(uint32_t offset) const;
  // Returns the first label at `offset`, or null if there is none.
  const Label* findLabel(uint32_t offset) const;
  // Returns the section's size if no function starts after `offset`.
  uint32_t getNextFunctionOffset(uint32_t offset) const;
};

struct Code {
  const Target* target = nullptr;
  Modes modes;
  std::vector<Section> sections;
  // Reassembled from a disassembly listing, so computed addresses of other functions are invalid.
  bool from_listing = false;
  // The file has compiler-generated symbols or sections, or is a listing, which omits them.
  bool may_be_compiled = false;
  // False for a binary that does not specify its wave size, if its GPU supports two.
  bool has_wave_size = true;

  size_t size() const {
    size_t total_size = 0;
    for (const Section& section : sections) total_size += section.bytes.size();
    return total_size;
  }
};

}  // namespace waitfuzz
