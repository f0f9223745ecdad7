// A violation of a rule, as every command reports it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

#include "oracles/rules.h"
#include "src/program/language.h"
#include "src/report/level.h"
#include "src/report/signature.h"

namespace waitfuzz {

// The compiler's input, or its output. A file that `check` reads counts as output.
enum class Document : uint8_t { Output, Program };

// A validator sets only `document` and `line`. attachSources() adds the file and the text.
struct Location {
  std::string file;
  // The code object within a bundle, library or archive.
  std::string member;
  uint32_t line = 0;  // 0 in a binary, or for the whole file.
  Document document = Document::Output;
  std::optional<uint64_t> address;
  // The source line, or the instruction.
  std::string text;
};

struct Note {
  Location location;
  std::string message;
};

inline Note makeProgramNote(uint32_t line, std::string message) {
  return {{.line = line, .document = Document::Program}, std::move(message)};
}

inline Note makeOutputNote(uint32_t line, std::string message) {
  return {{.line = line}, std::move(message)};
}

// The first and the last value, both included.
using Range = std::pair<uint64_t, uint64_t>;

// The code that one violating execution passes, in order.
struct ExecutionPath {
  std::vector<Range> ranges;
  bool has_addresses = false;  // Otherwise it has lines of the output.

  bool empty() const { return ranges.empty(); }
  // Extends the last range if `line` follows it.
  void addLine(uint32_t line);
  std::vector<uint32_t> listLines() const;
  // "lines 12-15, 20". Empty if the path is.
  std::string toString() const;
};

// What the compiler produced from a program.
struct CompilerOutput {
  Language language = Language::PlainText;
  std::string text;
  // The shell command that produces it with stock tools. Empty for the fuzz target's default.
  std::string command;

  std::string getFileName() const { return makeFileName("output", language); }
};

struct Finding {
  Rule rule;
  Dispute dispute = Dispute::None;
  Level level = getLevel(rule, dispute);
  // What is wrong, and where.
  Note violation;
  std::vector<Note> notes;
  ExecutionPath path;
  // The weakest wait that satisfies the rule, as assembly, or another fix.
  std::string needed;
  std::string function;
  std::string mcpu;
  // Other instructions that violate the rule for the same reason.
  std::vector<Location> repeats;
  // The text report abbreviates findings with equal keys, in any function.
  std::string similarity_key;

  // Only for a finding in a compilation.
  Signature signature;
  CompilerOutput output;

  size_t getInstructionCount() const { return 1 + repeats.size(); }
  // `violation`, and then `notes`.
  auto getAllNotes(this auto& self) {
    return llvm::concat<std::remove_reference_t<decltype((self.violation))>>(
        std::span(&self.violation, 1), self.notes);
  }
};

// The finding for a compiler that printed `output` and crashed.
Finding makeCrashFinding(llvm::StringRef output);

// A text that the lines of a Document refer to.
class SourceDocument {
 public:
  // Locations in it get `file` and `member`. `text` must outlive this object.
  SourceDocument(std::string file, llvm::StringRef text, std::string member = "");

  Location getLocation(uint32_t line) const;

 private:
  std::string file_;
  std::string member_;
  llvm::SmallVector<llvm::StringRef, 0> lines_;
};

// Gives each note of `finding` the file name and the source line of its document.
void attachSources(Finding& finding, const SourceDocument& program, const SourceDocument& output);

// Replaces each line of the output in the notes and the path of `finding`.
void remapOutputLines(Finding& finding, llvm::function_ref<uint32_t(uint32_t)> get_new_line);

}  // namespace waitfuzz
