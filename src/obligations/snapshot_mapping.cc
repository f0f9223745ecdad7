#include "src/obligations/snapshot_mapping.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include "src/lift/instruction.h"

namespace waitfuzz {
namespace {

using OpRole = SnapshotOp::Role;

// The line range of one assembly block, and its instructions in order.
struct AssemblyBlock {
  const AssemblyLayout::BlockStart* start;
  uint32_t end_line;
  llvm::ArrayRef<uint32_t> instructions;
};

class SnapshotMapper {
 public:
  SnapshotMapper(const Function& function, const AssemblyLayout& layout)
      : function_(function), layout_(layout) {}

  bool isTrampoline(const AssemblyBlock& asm_block) const {
    return !asm_block.instructions.empty() &&
           getInstruction(asm_block.instructions.back()).kind == Kind::Branch &&
           llvm::all_of(asm_block.instructions,
                        [&](uint32_t i) {
                          return llvm::is_contained(
                              {Kind::Salu, Kind::Branch, Kind::Nop, Kind::Wait},
                              getInstruction(i).kind);
                        }) &&
           (asm_block.instructions.size() == 1 ||
            llvm::any_of(asm_block.instructions, [&](uint32_t i) {
              return getInstruction(i).class_name == "long-branch";
            }));
  }

  // Whether these are the block that loads the kernel arguments if the firmware has not preloaded
  // them, and the padding after it.
  bool isPreloadProlog(const AssemblyBlock& loads, const AssemblyBlock& padding) const {
    return padding.instructions.empty() && !loads.instructions.empty() &&
           getInstruction(loads.instructions.back()).kind == Kind::Branch &&
           llvm::all_of(loads.instructions, [&](uint32_t i) {
             return llvm::is_contained({Kind::Scalar, Kind::Salu, Kind::Wait, Kind::Branch},
                                       getInstruction(i).kind);
           });
  }

  // Returns false, and leaves `mapping` unchanged, if the two blocks do not match.
  bool matchBlock(const SnapshotBlock& block, uint32_t block_index, const AssemblyBlock& asm_block,
                  SnapshotMapping& mapping) const {
    // The block is unreachable.
    if (asm_block.instructions.empty()) return true;
    std::vector<MappedOp> ops;
    std::vector<Window> windows(1);
    llvm::ArrayRef<uint32_t> remaining = asm_block.instructions;
    auto region = llvm::lower_bound(layout_.inline_asm, std::pair(asm_block.start->line, 0U));
    const auto get_region_line = [&] {
      return region != layout_.inline_asm.end() && region->first < asm_block.end_line
                 ? region->first
                 : std::numeric_limits<uint32_t>::max();
    };
    const auto fill_window = [&] {
      for (; !remaining.empty() && getInstruction(remaining[0]).line < get_region_line() &&
             !isFinalAnchor(remaining[0]);
           remaining = remaining.drop_front()) {
        windows.back().instructions.push_back(remaining[0]);
      }
      const uint32_t last = asm_block.instructions.back();
      windows.back().end = remaining.empty() ? getPointAfter(function_, last)
                                             : getPointBefore(function_, remaining[0]);
    };
    fill_window();
    for (const SnapshotOp& op : block.ops) {
      ops.push_back(
          {&op, block_index, static_cast<uint32_t>(mapping.windows.size() + windows.size() - 1)});
      if (op.role == OpRole::Anchor) {
        if (remaining.empty() || getInstruction(remaining[0]).line > get_region_line() ||
            !hasSameClass(op, getInstruction(remaining[0])))
          return false;
        ops.back().instruction = remaining.consume_front();
      } else if (op.role == OpRole::InlineAsm) {
        if (get_region_line() >
            (remaining.empty() ? asm_block.end_line : getInstruction(remaining[0]).line))
          return false;
        remaining = remaining.drop_while(
            [&](uint32_t i) { return getInstruction(i).line < region->second; });
        ++region;
      } else {
        continue;
      }
      windows.emplace_back();
      fill_window();
    }
    if (!remaining.empty()) return false;
    llvm::append_range(mapping.ops, ops);
    llvm::append_range(mapping.windows, windows);
    return true;
  }

 private:
  const Instruction& getInstruction(uint32_t index) const { return function_.instructions[index]; }

  bool isFinalAnchor(uint32_t index) const {
    return isAnchor(getInstruction(index).kind, getInstruction(index).flags);
  }

  static bool hasSameClass(const SnapshotOp& op, const Instruction& instruction) {
    // LDS and GDS instructions differ only in their operands.
    return op.class_name == llvm::StringRef(instruction.class_name) ||
           (op.class_name == "lds" && instruction.class_name == "gds");
  }

  const Function& function_;
  const AssemblyLayout& layout_;
};

// Blocks are numbered in layout order before branch relaxation adds blocks for long branches.
// Returns std::nullopt if the numbers do not match every block, as after a renumbering.
std::optional<SnapshotMapping> mapByBlockNumber(const Snapshot& snapshot,
                                                llvm::ArrayRef<AssemblyBlock> asm_blocks,
                                                const SnapshotMapper& mapper) {
  SnapshotMapping mapping;
  uint32_t next_index = 0;
  for (const AssemblyBlock& asm_block : asm_blocks) {
    const bool is_next =
        asm_block.start->block_number == next_index && next_index < snapshot.blocks.size();
    if (!(is_next ? mapper.matchBlock(snapshot.blocks[next_index], next_index, asm_block, mapping)
                  : mapper.isTrampoline(asm_block)))
      return std::nullopt;
    if (is_next) ++next_index;
  }
  return next_index == snapshot.blocks.size() ? std::optional(std::move(mapping)) : std::nullopt;
}

AddressSpaceClass classifyAddressSpace(const SnapshotOp& op, bool is_tg_split) {
  // An access that was merged from several has the memory operands of each.
  const bool has_one_space =
      !op.memory.empty() &&
      llvm::all_equal(llvm::map_range(op.memory, std::mem_fn(&MemoryOperand::space)));
  const AddressSpaceClass space =
      has_one_space ? getAddressSpaceClass(op.memory[0].space) : AddressSpaceClass::Generic;
  return space == AddressSpaceClass::Generic && is_tg_split ? AddressSpaceClass::Global : space;
}

}  // namespace

void applyAddressSpaces(const SnapshotMapping& mapping, bool is_tg_split, Function& function) {
  for (const MappedOp& mapped : mapping.ops) {
    if (mapped.op->role != SnapshotOp::Role::Anchor) continue;
    Instruction& instruction = function.instructions[mapped.instruction];
    const AddressSpaceClass space = classifyAddressSpace(*mapped.op, is_tg_split);
    const uint32_t flags = instruction.flags;
    applyAddressSpace(instruction, space, function.modes);
    // The compiler may know more about a generic pointer than its address space says.
    if (space == AddressSpaceClass::Generic) instruction.flags = flags;
  }
}

std::optional<SnapshotMapping> mapSnapshot(const Snapshot& snapshot, const Function& function,
                                           const AssemblyLayout& layout) {
  if (function.instructions.empty()) return std::nullopt;
  const auto get_line = [&](uint32_t i) { return function.instructions[i].line; };
  std::vector<uint32_t> order(function.instructions.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](uint32_t i) { return function.instructions[i].offset; });

  const auto end = llvm::upper_bound(layout.function_ends, get_line(0));
  if (end == layout.function_ends.end()) return std::nullopt;
  std::vector<AssemblyBlock> asm_blocks;
  llvm::ArrayRef<uint32_t> remaining = order;
  for (auto start = std::ranges::upper_bound(layout.blocks,
                                             end == layout.function_ends.begin() ? 0 : end[-1], {},
                                             &AssemblyLayout::BlockStart::line);
       start != layout.blocks.end() && start->line < *end; ++start) {
    const uint32_t end_line =
        start + 1 == layout.blocks.end() ? *end : std::min(start[1].line, *end);
    asm_blocks.push_back({&*start, end_line, remaining.take_while([&](uint32_t i) {
                            return get_line(i) < end_line;
                          })});
    remaining = remaining.drop_front(asm_blocks.back().instructions.size());
  }

  const SnapshotMapper mapper(function, layout);
  if (std::optional<SnapshotMapping> mapping = mapByBlockNumber(snapshot, asm_blocks, mapper))
    return mapping;
  SnapshotMapping mapping;
  size_t next_index = asm_blocks.size() >= snapshot.blocks.size() + 2 &&
                              mapper.isPreloadProlog(asm_blocks[0], asm_blocks[1])
                          ? 2
                          : 0;
  for (const auto& [block_index, block] : llvm::enumerate(snapshot.blocks)) {
    for (bool matched = false; !matched; ++next_index) {
      if (asm_blocks.size() - next_index < snapshot.blocks.size() - block_index)
        return std::nullopt;
      const bool has_extra_block =
          asm_blocks.size() - next_index > snapshot.blocks.size() - block_index;
      // A block whose fence needs no code resembles a trampoline, but a trampoline has the name of
      // the preceding block.
      const bool has_same_name =
          !block.name.empty() && asm_blocks[next_index].start->name == block.name &&
          (block_index == 0 || snapshot.blocks[block_index - 1].name != block.name);
      if (has_extra_block && !block.has_only_branches && !has_same_name &&
          mapper.isTrampoline(asm_blocks[next_index]))
        continue;
      matched = mapper.matchBlock(block, block_index, asm_blocks[next_index], mapping);
    }
  }
  return mapping;
}

}  // namespace waitfuzz
