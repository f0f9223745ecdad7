#include "src/lift/snapshot.h"

#include <optional>

#include "llvm/ADT/StringExtras.h"

#include "src/lift/dump.h"
#include "src/lift/opcodes.h"

namespace waitfuzz {
namespace {

using llvm::StringRef;

// "(s32)", "(<4 x s32>)", "(p3)"
uint64_t parseSize(StringRef type) {
  uint64_t element_count = 1;
  if (type.consume_front("<") && !type.consumeInteger(10, element_count)) type.consume_front(" x ");
  const bool is_pointer = type.starts_with("p");
  uint64_t bit_count = 0;
  type = type.drop_while(llvm::isAlpha);
  if (type.consumeInteger(10, bit_count)) return 0;
  if (is_pointer) bit_count = bit_count == 3 || bit_count == 5 ? 32 : 64;
  return element_count * bit_count / 8;
}

// `volatile load syncscope("agent") acquire (s32) from %ir.p + 4, align 4, addrspace 1`
MemoryOperand parseMemoryOperand(StringRef text) {
  MemoryOperand operand{.has_alias_scope = text.contains("!alias.scope")};
  if (const size_t position = text.rfind(", addrspace "); position != StringRef::npos)
    text.substr(position + 12).consumeInteger(10, operand.space);
  while (!text.empty() && !text.starts_with("(") && !text.starts_with("unknown-size")) {
    const auto [word, remaining_text] = text.split(' ');
    text = remaining_text;
    operand.loads |= word == "load";
    operand.stores |= word == "store";
    operand.is_volatile |= word == "volatile";
    operand.invariant |= word == "invariant";
    if (word.starts_with("syncscope(")) operand.scope = word.split('"').second.split('"').first;
    using enum llvm::AtomicOrdering;
    // A compare-and-swap has a second ordering, the failure ordering.
    for (const auto ordering :
         {Monotonic, Acquire, Release, AcquireRelease, SequentiallyConsistent}) {
      if (word == llvm::toIRString(ordering))
        operand.ordering = llvm::getMergedAtomicOrdering(operand.ordering, ordering);
    }
  }
  if (text.consume_front("(")) operand.size = parseSize(text);
  // The alignment is printed only if it differs from the size.
  if (text.rsplit(", align ").second.consumeInteger(10, operand.alignment))
    operand.alignment = operand.size;
  text = text.starts_with("unknown-size") ? text.drop_front(12) : text.split(')').second;
  if (!text.consume_front(" from ") && !text.consume_front(" into ") && !text.consume_front(" on "))
    return operand;
  const size_t quote_position =
      text.starts_with("`") ? 0 : (text.starts_with("%ir.\"") ? 4 : StringRef::npos);
  operand.value = text.substr(
      0, text.find_first_of(" ,", quote_position == StringRef::npos
                                      ? 0
                                      : text.find(text[quote_position], quote_position + 1)));
  text = text.drop_front(operand.value.size());
  const bool is_negative = text.consume_front(" - ");
  if ((is_negative || text.consume_front(" + ")) && !text.consumeInteger(10, operand.offset) &&
      is_negative)
    operand.offset = -operand.offset;
  return operand;
}

void parseMemoryOperands(StringRef text, SnapshotOp& op) {
  size_t start = 0;
  for (size_t i = 0, depth = 0; i < text.size() && (depth != 0 || text[i] != ';'); ++i) {
    if (text[i] == '(' && depth++ == 0) start = i + 1;
    if (text[i] != ')' || depth == 0) continue;
    if (--depth == 0) op.memory.push_back(parseMemoryOperand(text.slice(start, i)));
  }
}

std::optional<SnapshotOp::Role> getRole(StringRef opcode, const OpcodeInfo& opcode_info) {
  using enum SnapshotOp::Role;
  if (opcode == "ATOMIC_FENCE") return Fence;
  if (opcode == "ASYNCMARK") return Mark;
  if (opcode == "WAIT_ASYNCMARK") return WaitForMarks;
  if (opcode.starts_with("INLINEASM")) return InlineAsm;
  if (opcode_info.kind == Kind::Wait) return Wait;
  return isAnchor(opcode_info.kind, opcode_info.flags) ? std::optional(Anchor) : std::nullopt;
}

// "implicit $vgpr0_vgpr1_vgpr2"
void parseIndexedTuples(StringRef line, std::vector<RegisterRange>& tuples) {
  for (const StringRef operand : llvm::split(line, ',')) {
    StringRef name = operand.split('$').second;
    const bool is_vector = name.consume_front("vgpr");
    unsigned first = 0;
    if (!operand.contains("implicit") || (!is_vector && !name.consume_front("sgpr")) ||
        name.consumeInteger(10, first) || first >= 1024 || !name.starts_with("_"))
      continue;
    tuples.push_back({static_cast<RegisterUnit>((is_vector ? unit::kVgpr : unit::kSgpr) + first),
                      static_cast<uint8_t>(1 + name.count("gpr"))});
  }
}

void parseInstruction(StringRef line, Snapshot& snapshot) {
  SnapshotBlock& block = snapshot.blocks.back();
  const StringRef opcode = findOpcodeName(line);
  if (opcode.empty()) return;
  if (opcode.contains("MOVREL") || opcode.contains("_indirect"))
    parseIndexedTuples(line, snapshot.indexed_tuples);
  const OpcodeInfo& opcode_info = getOpcodeInfoByName(opcode);
  block.has_only_branches &= opcode_info.kind == Kind::Branch;
  const std::optional<SnapshotOp::Role> role = getRole(opcode, opcode_info);
  if (!role) return;
  SnapshotOp op{*role, opcode_info.kind, opcode, opcode_info.class_name};
  const auto [operands, memory] = line.drop_front(opcode.end() - line.begin()).split(" :: ");
  if (*role != SnapshotOp::Role::InlineAsm) parseMemoryOperands(memory, op);
  if (*role == SnapshotOp::Role::Wait) op.named_wait = parseNamedWait(operands.split(',').first);
  op.has_mmra = operands.contains(" mmra ");
  for (const StringRef operand :
       llvm::split(isMemory(opcode_info.kind) && opcode_info.kind != Kind::LdsDma
                       ? ""
                       : operands.split(';').first,
                   ',')) {
    if (int64_t value = 0; !operand.trim().getAsInteger(10, value)) op.immediates.push_back(value);
  }
  constexpr int64_t kDeallocMessage = 3;
  // The dealloc message is inserted after the snapshot, so this message id is a GS_DONE of the
  // source.
  if (opcode_info.kind == Kind::Message && !op.immediates.empty() &&
      op.immediates[0] == kDeallocMessage)
    return;
  block.ops.push_back(std::move(op));
}

}  // namespace

bool isAnchor(Kind kind, uint32_t flags) {
  // The compiler inserts these without a source operation.
  if ((flags & (kCacheOp | kDealloc | kGsDone)) != 0 || kind == Kind::ScalarPrefetch ||
      kind == Kind::VmemPrefetch)
    return false;
  return kind >= Kind::Scalar || kind == Kind::Call;
}

Snapshot liftSnapshot(const MirDump& dump) {
  Snapshot snapshot;
  snapshot.blocks.reserve(dump.blocks.size());
  for (const MirBlock& block : dump.blocks) {
    snapshot.blocks.push_back({block.name, block.successors});
    for (const MirLine& instruction : block.instructions)
      parseInstruction(instruction.text, snapshot);
  }
  return snapshot;
}

llvm::StringMap<Snapshot> parseSnapshots(StringRef text) {
  llvm::StringMap<Snapshot> snapshots;
  for (const MirDump& dump : parseMirDump(text)) snapshots[dump.function] = liftSnapshot(dump);
  return snapshots;
}

}  // namespace waitfuzz
