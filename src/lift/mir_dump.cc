#include "src/lift/mir_dump.h"

#include <utility>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"

namespace waitfuzz {
namespace {

using llvm::StringRef;

// Replaces the numbers of successor blocks with their indices.
void resolveSuccessors(MirDump& dump, const llvm::DenseMap<uint64_t, uint32_t>& block_indices) {
  for (MirBlock& block : dump.blocks) {
    for (uint32_t& successor : block.successors) successor = block_indices.lookup(successor);
  }
}

void parseSuccessors(StringRef list, MirBlock& block) {
  for (StringRef edge : llvm::split(list.split(';').first, ',')) {
    if (uint32_t id = 0; edge.consume_front(" %bb.") && !edge.consumeInteger(10, id))
      block.successors.push_back(id);
  }
}

}  // namespace

std::vector<MirDump> parseMirDump(StringRef text) {
  std::vector<MirDump> dumps;
  llvm::DenseMap<uint64_t, uint32_t> block_indices;
  StringRef pass;
  bool is_in_function = false;
  const auto finish_function = [&] {
    if (std::exchange(is_in_function, false)) resolveSuccessors(dumps.back(), block_indices);
    block_indices.clear();
  };
  uint32_t line_number = 0;
  for (StringRef line : llvm::split(text, '\n')) {
    ++line_number;
    if (line.starts_with("# *** IR Dump After ")) pass = line.rsplit('(').second.split(')').first;
    if (line.consume_front("# Machine code for function ")) {
      finish_function();
      dumps.push_back({pass, line.rsplit(": ").first});
      is_in_function = true;
      continue;
    }
    if (!is_in_function) continue;
    dumps.back().end_line = line_number;
    if (!line.starts_with(" ") && line.contains('\t') && !line.split('\t').first.contains(' '))
      line = line.split('\t').second;

    std::vector<MirBlock>& blocks = dumps.back().blocks;
    if (line.starts_with("# End machine code")) {
      finish_function();
    } else if (uint32_t id = 0; line.consume_front("bb.") && !line.consumeInteger(10, id)) {
      block_indices[id] = blocks.size();
      blocks.push_back(
          {line_number, line.consume_front(".") ? line.substr(0, line.find_first_of(" :")) : ""});
    } else if (blocks.empty() || !line.starts_with("  ") || line.starts_with("  liveins:")) {
      continue;
    } else if (line.consume_front("  successors:")) {
      parseSuccessors(line, blocks.back());
    } else {
      blocks.back().instructions.push_back({line_number, line.ltrim()});
    }
  }
  finish_function();
  return dumps;
}

}  // namespace waitfuzz
