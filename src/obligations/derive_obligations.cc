#include "src/obligations/derive_obligations.h"

#include <memory>

#include "llvm/ADT/STLExtras.h"

#include "oracles/encoding.h"
#include "src/obligations/source_mapping.h"

namespace waitfuzz {
namespace {

using OpRole = SnapshotOp::Role;

// Null for a wait on the ALU counters. The compiler manages those, so it is not an obligation.
const WaitFormat* findMemoryWaitFormat(const Family& family, llvm::StringRef opcode) {
  opcode.consume_back("_soft");
  const WaitFormat* format = family.findFormat(opcode.lower());
  return format != nullptr && format->syntax != WaitFormat::Syntax::Depctr ? format : nullptr;
}

void addExplicitWait(const MappedFunction& mapped_function, const MappedOp& mapped_op,
                     ObligationSet& obligation_set) {
  const Family& family = *mapped_function.code.family;
  if (findMemoryWaitFormat(family, mapped_op.op->opcode) == nullptr) return;
  const bool is_soft = mapped_op.op->opcode.ends_with("_soft");
  const std::optional<Wait> wait = decodeSnapshotWait(family, *mapped_op.op);
  if (!wait)
    return obligation_set.unchecked_reasons.push_back(
        "the counts of a wait in the source cannot be decoded");
  ++obligation_set.checked_count;
  obligation_set.obligations.push_back(
      makeWaitObligation(mapped_function.mapping.windows[mapped_op.window].end, *wait, is_soft,
                         /*skips_cache_ops=*/true));
}

// MARK-SEQ, MARK-OPS
void addMarkWait(const MappedFunction& mapped_function, const MappedOp& mapped_op,
                 std::span<const uint8_t> marks, const std::shared_ptr<std::vector<bool>>& is_async,
                 ObligationSet& obligation_set) {
  constexpr int64_t kMaxMarks = 256;
  const int64_t allowed_mark_count =
      mapped_op.op->immediates.empty() ? -1 : mapped_op.op->immediates.front();
  if (allowed_mark_count < 0 || allowed_mark_count > kMaxMarks)
    return obligation_set.unchecked_reasons.push_back(
        "an async mark wait count is not in the range 0 to 256");
  ++obligation_set.checked_count;
  // The search starts at the end of the window, so it also crosses the later marks in that window.
  unsigned later_mark_count = 0;
  for (const MappedOp* next = &mapped_op;
       next != mapped_function.mapping.ops.data() + mapped_function.mapping.ops.size() &&
       next->window == mapped_op.window;
       ++next) {
    if (next->op->role == OpRole::Mark) ++later_mark_count;
  }
  obligation_set.obligations.push_back(
      {.origin = {.rule = Rule::MarkSeq,
                  .kind = "mark",
                  .message = "a transfer before a mark that was waited for is pending"},
       .point = mapped_function.mapping.windows[mapped_op.window].end,
       .requirement = RetiredOperations{
           .queues = kAsyncQueues | makeQueueSet(Queue::Loads),
           .is_selected = [is_async](uint32_t i) { return i != kCaller && (*is_async)[i]; },
           .min_sync_point_count = static_cast<unsigned>(allowed_mark_count + 1 + later_mark_count),
           .sync_point_counts = marks}});
}

}  // namespace

Wait decodeSourceWait(const Family& family, const WaitFormat& format, uint16_t immediate) {
  // The operand of a wait for one counter is the count. One past the limit always holds (CNT-WAIT),
  // although the hardware would read only its low bits.
  const bool is_past_limit = format.fields.size() == 1 && immediate > getFieldMask(format);
  return is_past_limit ? Wait() : decodeWait(family, {&format, immediate});
}

std::optional<Wait> decodeSnapshotWait(const Family& family, const SnapshotOp& op) {
  const WaitFormat* format = findMemoryWaitFormat(family, op.opcode);
  if (format == nullptr) return Wait();
  if (!op.immediates.empty()) return decodeSourceWait(family, *format, op.immediates.back());
  return format->syntax == WaitFormat::Syntax::NoOperands ? decodeWait(family, {format, 0})
                                                          : op.named_wait;
}

std::span<const uint8_t> ObligationSet::countSyncPoints(const MappedFunction& mapped_function,
                                                        OpRole role) {
  std::vector<uint8_t>& counts =
      sync_point_counts.emplace_back(2 * mapped_function.code.instructions.size());
  for (const MappedOp& mapped_op : mapped_function.mapping.ops) {
    if (mapped_op.op->role != role) continue;
    const ProgramPoint point = mapped_function.mapping.windows[mapped_op.window].end;
    const bool is_at_block_end = point.position == mapped_function.code.blocks[point.block].end;
    uint8_t& count = counts[size_t{2} * point.position - (is_at_block_end ? 1 : 0)];
    if (count != UINT8_MAX) ++count;
  }
  return counts;
}

void addExplicitObligations(const MappedFunction& mapped_function, ObligationSet& obligation_set) {
  std::span<const uint8_t> marks;
  auto is_async = std::make_shared<std::vector<bool>>();
  for (const MappedOp& mapped_op : mapped_function.mapping.ops) {
    if (mapped_op.op->role == OpRole::Wait)
      addExplicitWait(mapped_function, mapped_op, obligation_set);
    if (mapped_op.op->kind == Kind::Barrier && mapped_function.drains_at_barriers &&
        !mapped_function.code.family->hasAllFeatures(kBackOffBarrier)) {
      ++obligation_set.checked_count;
      obligation_set.obligations.push_back(
          {.origin = {.rule = Rule::BarBackoff,
                      .kind = "back-off",
                      .message = "an operation is pending, on a GPU whose barrier cannot back off"},
           .point = mapped_function.mapping.windows[mapped_op.window].end,
           .requirement = RetiredOperations{kCompletionQueues, [](uint32_t) { return true; }}});
    }
    if (mapped_op.op->role != OpRole::WaitForMarks) continue;
    if (marks.empty()) {
      marks = obligation_set.countSyncPoints(mapped_function, OpRole::Mark);
      *is_async = findTransfers(mapped_function, /*async=*/true);
    }
    addMarkWait(mapped_function, mapped_op, marks, is_async, obligation_set);
  }
}

ObligationSet deriveObligations(const MappedFunction& mapped_function) {
  ObligationSet obligation_set;
  if (mapped_function.is_legalized) {
    addFenceObligations(mapped_function, obligation_set);
    checkCachePolicies(mapped_function, obligation_set);
  }
  addAliasObligations(mapped_function, obligation_set);
  addExplicitObligations(mapped_function, obligation_set);
  if (mapped_function.is_compiled_from_ir) checkLostOperations(mapped_function, obligation_set);
  // The end of the program waits for everything (END-WAIT).
  std::erase_if(obligation_set.obligations, [&](const Obligation& obligation) {
    const Block& block = mapped_function.code.blocks[obligation.point.block];
    return obligation.point.position == block.end &&
           mapped_function.code.instructions[block.end - 1].kind == Kind::End;
  });
  return obligation_set;
}

}  // namespace waitfuzz
