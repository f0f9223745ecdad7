#include "src/lift/listing.h"

#include <cstdint>

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/raw_ostream.h"

#include "src/support/format.h"

namespace waitfuzz {
namespace {

constexpr size_t kMaxDetectionBytes = 1 << 16;

// "s_endpgm   // 000000001A04: BF810000"
struct ListingRow {
  llvm::StringRef text;
  uint64_t address = 0;
  size_t word_count = 0;
};

std::optional<ListingRow> parseRow(llvm::StringRef line) {
  auto [text, comment] = line.split("// ");
  const auto [digits, encoding] = comment.split(':');
  ListingRow row{text.trim()};
  if (digits.size() != 12 || digits.getAsInteger(16, row.address)) return std::nullopt;
  for (llvm::StringRef rest = encoding.ltrim(); rest.take_while(llvm::isHexDigit).size() == 8;
       rest = rest.drop_front(8).ltrim()) {
    ++row.word_count;
  }
  return row;
}

// Returns the name in "0000000000001a00 <name>:", or in "<L0>:" under --symbolize-operands. Returns
// an empty string for any other line.
llvm::StringRef parseHeading(llvm::StringRef line) {
  line = line.drop_while(llvm::isHexDigit).trim();
  return line.consume_front("<") && line.consume_back(">:") ? line : "";
}

bool isPreamble(llvm::StringRef line) {
  return line.contains(":\tfile format ") || line.contains(" file format elf") ||
         line.starts_with("Disassembly of section ");
}

}  // namespace

bool hasListingRow(llvm::StringRef text) {
  return llvm::any_of(llvm::split(text.take_front(kMaxDetectionBytes), '\n'),
                      [](llvm::StringRef line) { return parseRow(line).has_value(); });
}

bool startsWithListingLine(llvm::StringRef text) {
  const llvm::StringRef line = text.ltrim().split('\n').first;
  return isPreamble(line) || parseRow(line) || !parseHeading(line).empty();
}

std::optional<std::string> convertListingToAssembly(llvm::StringRef text) {
  const auto leading_lines = llvm::split(text.take_front(kMaxDetectionBytes), '\n');
  if (llvm::none_of(leading_lines,
                    [](llvm::StringRef line) { return isPreamble(line) || parseRow(line); }))
    return std::nullopt;

  std::string assembly;
  llvm::raw_string_ostream out(assembly);
  llvm::StringSet<> names;
  unsigned section_index = 0;
  std::optional<uint64_t> next_address;
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    const llvm::StringRef heading = parseHeading(line);
    const std::optional<ListingRow> row = parseRow(line);
    if (isPreamble(line)) {
      out << ".section .text." << ++section_index << ",\"ax\",@progbits";
      next_address.reset();
    } else if (!heading.empty()) {
      // The heading of code without a symbol is its section name, which is already a symbol.
      if (!heading.starts_with(".") && !heading.contains('"') && !heading.contains('\\') &&
          names.insert(heading).second)
        out << '"' << heading << "\":";
    } else if (row) {
      // Only the first occurrence of a duplicated row gets a label.
      if (row->address >= next_address.value_or(0))
        out << std::format(".L{}_{:x}: ", section_index, row->address);
      next_address = std::max(next_address.value_or(0), row->address + 1);
      const auto [mnemonic, operand] = row->text.rsplit(' ');
      const bool is_branch = mnemonic.starts_with("s_branch") ||
                             mnemonic.starts_with("s_cbranch") || mnemonic.starts_with("s_call");
      const bool has_label_operand = !operand.empty() && !llvm::isDigit(operand.ltrim('-').front());
      int64_t displacement = 0;
      if (is_branch && has_label_operand && row->word_count == 1) {
        line.split(": ").second.take_front(8).drop_front(4).getAsInteger(16, displacement);
      }
      if (is_branch &&
          (has_label_operand ? row->word_count == 1 : !operand.getAsInteger(0, displacement))) {
        out << std::format("{} .L{}_{:x}", mnemonic, section_index,
                           row->address + 4 + 4 * int64_t{static_cast<int16_t>(displacement)});
      } else {
        out << row->text;
      }
    } else if (line.trim() != "..." && !line.contains(":  R_AMDGPU_")) {
      out << line;
    }
    out << '\n';
  }
  return assembly;
}

}  // namespace waitfuzz
