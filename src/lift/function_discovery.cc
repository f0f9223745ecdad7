#include "src/lift/function_discovery.h"

#include <algorithm>
#include <functional>
#include <queue>
#include <tuple>

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Endian.h"

#include "oracles/analysis/mode_analysis.h"
#include "src/lift/graph.h"
#include "src/lift/instruction.h"
#include "src/lift/mc.h"
#include "src/support/format.h"

namespace waitfuzz {
namespace {

constexpr RegisterUnit kReturnAddress = unit::kSgpr + 30;
constexpr unsigned kMaxCallDepth = 8;
// Per function, including the clone of each subroutine for each call.
constexpr size_t kMaxInstructions = 5'000'000;

bool startsFunction(const Label* label) { return label != nullptr && label->startsFunction(); }

Modes getModes(const Code& code, const Label* label) {
  return label != nullptr && label->kind == Label::Kind::Kernel ? label->modes : code.modes;
}

// The offsets of the jumps that return to several sites, and of the s_getpc of each site.
struct LinkSites {
  llvm::DenseSet<uint32_t> returns;
  llvm::DenseSet<uint32_t> links;
};

class FunctionLifter {
 public:
  FunctionLifter(const Code& code, const Section& section, uint32_t start,
                 const llvm::BitVector* excluded, LinkSites link_sites)
      : code_(code),
        section_(section),
        start_(start),
        label_(section.findLabel(start)),
        excluded_(excluded),
        link_sites_(std::move(link_sites)),
        decoder_(Decoder::getThreadInstance(*code.target, getModes(code, label_))),
        address_finder_(graph_, section),
        lifted_{.function = {.family = code.target->family, .modes = getModes(code, label_)},
                .section = &section} {}

  void discoverReachableCode() {
    discoverStraightLineCode(0, start_);
    for (size_t resolved_count = 0; true;) {
      while (!worklist_.empty()) {
        const auto [context, offset, from] = worklist_.top();
        worklist_.pop();
        if (const std::optional<uint32_t> to = discoverStraightLineCode(context, offset))
          addEdge(from, *to);
      }
      // Newly discovered code may add targets to a jump, so the last round resolves all jumps
      // again.
      const bool is_last_round = resolved_count == indirect_branches_.size();
      if (is_last_round) address_finder_.clearCache();
      for (size_t i = is_last_round ? 0 : resolved_count; i < indirect_branches_.size(); ++i)
        resolveIndirectBranch(indirect_branches_[i]);
      resolved_count = indirect_branches_.size();
      if (is_last_round && worklist_.empty()) break;
    }
  }

  LinkSites findLinkSites() {
    LinkSites sites;
    for (const uint32_t index : indirect_branches_) {
      const InstructionGraph::Node& node = graph_.nodes[index];
      if (node.decoded->control_flow != ControlFlow::IndirectJump ||
          graph_.successors.lookup(index).size() < 2)
        continue;
      const std::vector<uint32_t> links =
          address_finder_.findLinks(index, node.decoded->sources[0]);
      if (links.size() < 2) continue;
      sites.returns.insert(node.offset);
      sites.links.insert_range(links);
    }
    return sites;
  }

  LiftedFunction buildResult() && {
    buildFunction();
    lifted_.is_kernel = label_ != nullptr && label_->kind == Label::Kind::Kernel;
    if (label_ != nullptr) lifted_.name = label_->name;
    addRanges();
    return std::move(lifted_);
  }

 private:
  struct Context {
    // The caller's context and the return offset of the innermost call instruction.
    uint32_t caller_context;
    uint32_t return_offset;
    unsigned depth;
    // For a context that an s_getpc opens: its destination register, and the enclosing context.
    std::optional<RegisterUnit> link_register;
    uint32_t parent;
  };

  void markUnchecked(uint32_t offset, const std::string& reason) {
    if (lifted_.function.unchecked_reason.empty()) lifted_.unchecked_offset = offset;
    lifted_.function.markUnchecked(0, reason);
  }

  static uint64_t makeNodeKey(uint32_t context, uint32_t offset) {
    return uint64_t{context} << 32 | offset;
  }

  // Adds the straight-line code that starts at `offset`, and returns the index of its first node.
  std::optional<uint32_t> discoverStraightLineCode(uint32_t context, uint32_t offset) {
    std::optional<uint32_t> first_node;
    const uint32_t end = section_.getNextFunctionOffset(offset);
    while (!isDeclaredEnd(offset)) {
      if (offset >= end) {
        reportMissingEnd();
        break;
      }
      if (excluded_ != nullptr && (*excluded_)[offset / 4]) break;
      const uint32_t node_index = graph_.nodes.size();
      const auto [entry, is_new] =
          node_indices_.try_emplace(makeNodeKey(context, offset), node_index);
      if (!is_new) {
        if (first_node) addEdge(node_index - 1, entry->second);
        return first_node.value_or(entry->second);
      }
      const DecodedInstruction* decoded = decoder_.decodeInstruction(section_, offset);
      if (decoded == nullptr || node_index == kMaxInstructions || isZeroWord(offset)) {
        node_indices_.erase(entry);
        reportDecodeFailure(offset, node_index == kMaxInstructions);
        break;
      }
      if (first_node) graph_.nodes.back().falls_through = true;
      if (!first_node) first_node = node_index;
      graph_.nodes.push_back({decoded, offset, context, decoded->instruction.kind});
      if (!decoded->has_rule)
        markUnchecked(offset, "no rule for " + decoder_.printInstruction(section_, offset));
      offset += decoded->size;
      if (decoded->control_flow != ControlFlow::FallThrough && !followBranch(node_index, offset))
        break;
      if (decoded->scalar_operation == ScalarOperation::GetPc &&
          link_sites_.links.contains(graph_.nodes[node_index].offset)) {
        addJump(node_index, openLinkContext(node_index), offset);
        break;
      }
    }
    return first_node;
  }

  // A shader may fall through the end that its symbol declares, and so may an infeasible path.
  bool isDeclaredEnd(uint32_t offset) {
    if (label_ == nullptr || label_->end != offset) return false;
    if (offset != start_ && startsFunction(section_.findLabel(offset))) return true;
    return isPaddingUpToNextFunction(offset);
  }

  bool isPaddingUpToNextFunction(uint32_t offset) {
    const uint32_t end = section_.getNextFunctionOffset(offset);
    while (offset < end && decoder_.isPadding(section_, offset)) offset += 4;
    return offset >= end;
  }

  // A fragment may fall through its end, but a function may not.
  void reportMissingEnd() {
    if (!startsFunction(label_) || graph_.nodes.empty() || isPaddingUpToNextFunction(start_))
      return;
    markUnchecked(graph_.nodes.back().offset,
                  "the function has no end: it is truncated, or runs into the next function");
  }

  // A zero word decodes as v_illegal, or as a v_cndmask_b32 that reads too many scalars.
  bool isZeroWord(uint32_t offset) const {
    return section_.origins.empty() &&
           llvm::support::endian::read32le(&section_.bytes[offset]) == 0;
  }

  uint32_t openLinkContext(uint32_t index) {
    const InstructionGraph::Node& node = graph_.nodes[index];
    const RegisterUnit link_register = node.decoded->registers[0].first;
    // The new link replaces an earlier one in the same register, whose call was not taken.
    uint32_t parent = node.context;
    for (uint32_t outer = parent; contexts_[outer].link_register; outer = contexts_[outer].parent) {
      if (contexts_[outer].link_register == link_register) parent = contexts_[outer].parent;
    }
    const auto [entry, is_new] =
        link_contexts_.try_emplace(makeNodeKey(parent, node.offset), contexts_.size());
    if (is_new) {
      Context context = contexts_[parent];
      context.link_register = link_register;
      context.parent = parent;
      contexts_.push_back(context);
    }
    return entry->second;
  }

  void reportDecodeFailure(uint32_t offset, bool exceeds_limit) {
    if (exceeds_limit)
      return markUnchecked(offset,
                           "with a copy of each subroutine for each call, it passes the limit of 5 "
                           "million instructions");
    // Without a disassembler, all bytes between the parsed instructions are padding.
    const Origin* origin = section_.findOrigin(offset);
    if (origin != nullptr && origin->offset != offset && !canDisassemble(*code_.target->family))
      return;
    lifted_.has_undecodable_instruction = true;
    undecodable_offsets_.push_back(offset);
    const bool has_full_word = offset + 4 <= section_.bytes.size();
    if (has_full_word && isZeroWord(offset))
      return markUnchecked(offset, "a word of the code is zero, which is no valid instruction");
    markUnchecked(offset,
                  has_full_word
                      ? std::format("LLVM cannot decode the word {:#010x}",
                                    llvm::support::endian::read32le(&section_.bytes[offset]))
                      : "the code ends within an instruction");
  }

  // Returns whether control can fall through to the next instruction.
  bool followBranch(uint32_t node_index, uint32_t next_offset) {
    const DecodedInstruction& decoded = *graph_.nodes[node_index].decoded;
    if (decoded.control_flow == ControlFlow::Jump ||
        decoded.control_flow == ControlFlow::ConditionalJump ||
        decoded.control_flow == ControlFlow::Call) {
      const bool is_relocated = section_.isRelocated(graph_.nodes[node_index].offset, decoded.size);
      if (decoded.control_flow == ControlFlow::Call) {
        addCall(node_index, is_relocated
                                ? std::nullopt
                                : AddressFinder::Values({next_offset + decoded.displacement}));
      } else if (is_relocated) {
        markUnchecked(graph_.nodes[node_index].offset,
                      "this jumps to a symbol that the linker has yet to fill in");
      } else {
        addJump(node_index, graph_.nodes[node_index].context, next_offset + decoded.displacement);
      }
    } else if (decoded.control_flow != ControlFlow::Terminate) {
      indirect_branches_.push_back(node_index);
    }
    return decoded.control_flow == ControlFlow::ConditionalJump;
  }

  void addJump(uint32_t from, uint32_t context, uint32_t offset) {
    if (!queued_edges_.insert({from, makeNodeKey(context, offset)}).second) return;
    const Label* label = section_.findLabel(offset);
    const uint32_t jump_offset = graph_.nodes[from].offset;
    if (label != nullptr && label->kind == Label::Kind::Missing) {
      return markUnchecked(jump_offset,
                           ("this jumps to " + label->name + ", which is not defined").str());
    }
    if (offset > section_.bytes.size() || offset % 4 != 0)
      return markUnchecked(jump_offset, "this jumps out of the code");
    worklist_.emplace(context, offset, from);
  }

  void addEdge(uint32_t from, uint32_t to) {
    graph_.successors[from].push_back(to);
    graph_.predecessors[to].push_back(from);
    graph_.nodes[to].is_target = true;
  }

  bool isOtherFunction(uint32_t offset) const {
    return offset >= section_.bytes.size() || startsFunction(section_.findLabel(offset));
  }

  void resolveIndirectBranch(uint32_t node_index) {
    const InstructionGraph::Node node = graph_.nodes[node_index];
    const DecodedInstruction::Source source = node.decoded->sources[0];
    const AddressFinder::Values values = address_finder_.findValues(node_index, source);
    if (node.decoded->control_flow == ControlFlow::IndirectCall) return addCall(node_index, values);
    const Context context = contexts_[node.context];
    if (!values) {
      const bool is_return = source.is_register && source.value == kReturnAddress;
      if (is_return && context.depth == 0) {
        graph_.nodes[node_index].kind = Kind::Return;
      } else if (!unresolved_jump_) {
        unresolved_jump_ = node_index;
      }
      return;
    }
    for (uint32_t offset : *values) {
      if (node.decoded->control_flow == ControlFlow::RelativeIndirectJump)
        offset += node.offset + node.decoded->size;
      if (context.depth != 0 && offset == context.return_offset) {
        addJump(node_index, context.caller_context, offset);
      } else if (offset != start_ && isOtherFunction(offset) && offset != section_.bytes.size()) {
        if (!unresolved_jump_) unresolved_jump_ = node_index;
      } else if (context.link_register && link_sites_.returns.contains(node.offset)) {
        // A return through a copy of the link preserves it for the next subroutine's return.
        addJump(node_index, source.value == *context.link_register ? context.parent : node.context,
                offset);
      } else if (context.depth == 0 || !return_offsets_.contains(offset)) {
        addJump(node_index, node.context, offset);
      }
    }
  }

  void addCall(uint32_t node_index, const AddressFinder::Values& values) {
    const InstructionGraph::Node node = graph_.nodes[node_index];
    const uint32_t return_offset = node.offset + node.decoded->size;
    const bool uses_abi_link_register = node.decoded->instruction.write_count != 0 &&
                                        node.decoded->registers[0].first == kReturnAddress;
    const bool is_abi_call =
        uses_abi_link_register &&
        (!values ||
         (code_.from_listing && node.decoded->control_flow == ControlFlow::IndirectCall) ||
         llvm::all_of(*values, [&](uint32_t offset) { return isOtherFunction(offset); }));
    graph_.nodes[node_index].kind = is_abi_call ? Kind::Call : Kind::Branch;
    if (is_abi_call) return addJump(node_index, node.context, return_offset);
    if (!values) return markUnchecked(node.offset, "the address that this calls cannot be told");
    const unsigned depth = contexts_[node.context].depth + 1;
    if (depth > kMaxCallDepth) return markUnchecked(node.offset, "its subroutines nest too deeply");
    const auto [context, is_new] = call_contexts_.try_emplace(node_index, contexts_.size());
    if (is_new) contexts_.push_back({node.context, return_offset, depth});
    return_offsets_.insert(return_offset);
    for (const uint32_t offset : *values) addJump(node_index, context->second, offset);
  }

  // Without a kernel descriptor, only returns and an initial wait distinguish a callable function
  // from a kernel.
  bool isCallable(const Label* label) const {
    if (label == nullptr || label->kind == Label::Kind::Kernel ||
        label->kind == Label::Kind::Temporary || graph_.nodes.empty()) {
      return false;
    }
    const auto is_return = [](const InstructionGraph::Node& node) {
      return node.kind == Kind::Return;
    };
    const Instruction& first = graph_.nodes.front().decoded->instruction;
    const bool has_prologue_wait = first.kind == Kind::Wait || first.hasFlag(kSetsExpert);
    const auto is_kernel = [](const Label& other) { return other.kind == Label::Kind::Kernel; };
    const auto has_kernel = [&](const Section& section) {
      return llvm::any_of(section.labels, is_kernel);
    };
    return llvm::any_of(graph_.nodes, is_return) ||
           (has_prologue_wait && (unresolved_jump_ || llvm::any_of(code_.sections, has_kernel)));
  }

  // BAR-M0
  void readM0(uint32_t node_index, Instruction& instruction) {
    const std::optional<uint32_t> m0 = findConstant(node_index, {true, unit::kM0});
    const bool has_id = instruction.hasFlag(kIdInM0);
    instruction.flags |= kIdInM0;
    if (!m0) return;
    instruction.flags &= ~kIdInM0;
    if (has_id) instruction.immediate = static_cast<int32_t>(*m0 & 31);
    if (instruction.kind == Kind::BarrierInit || instruction.kind == Kind::BarrierSignal)
      instruction.member_count = *m0 >> 16 & 127;
  }

  std::optional<uint32_t> findConstant(uint32_t node_index, DecodedInstruction::Source source) {
    const AddressFinder::Values values = address_finder_.findValues(node_index, source);
    if (!values || values->empty() || !llvm::all_equal(*values)) return std::nullopt;
    return values->front();
  }

  // If m0 is a constant, resolves each m0-indexed operand to the register that it accesses.
  void resolveIndexing(uint32_t node_index, Instruction& instruction) {
    const DecodedInstruction& decoded = *graph_.nodes[node_index].decoded;
    if (decoded.indexing == Indexing::SetsIndex) {
      if (const std::optional<uint32_t> index = findConstant(node_index, decoded.sources[0]))
        instruction.immediate |= int32_t((*index & 0xff) + 1) << 8;
      return;
    }
    const std::optional<uint32_t> m0 = findConstant(node_index, {true, unit::kM0});
    if (!m0) return;
    for (RegisterRange& operand :
         std::span(lifted_.function.registers).subspan(instruction.first_register)) {
      // The first operand is the destination.
      const bool is_destination =
          operand.isVector() ? operand.role == OperandRole::Dst
                             : &operand == &lifted_.function.registers[instruction.first_register];
      const uint32_t index = decoded.indexing == Indexing::ByHalvesOfM0
                                 ? *m0 >> (is_destination ? 16 : 0) & 0x3ff
                                 : *m0;
      const uint64_t end = uint64_t{operand.first} + index + operand.count;
      if (!operand.indexed || end > (operand.isVector() ? unit::kAgpr : unit::kVcc)) continue;
      operand.first += index;
      operand.indexed = false;
    }
  }

  void addRanges() {
    std::vector<ByteRange>& ranges = lifted_.ranges;
    for (const InstructionGraph::Node& node : graph_.nodes) {
      if (ranges.empty() || ranges.back().second != node.offset)
        ranges.emplace_back(node.offset, node.offset);
      ranges.back().second += node.decoded->size;
    }
    if (lifted_.function.unchecked_reason.empty()) return;
    // The rest of an unchecked function may be reachable through unknown edges.
    if (startsFunction(label_)) ranges.emplace_back(start_, section_.getNextFunctionOffset(start_));
    // The bytes after an undecodable word cannot be distinguished from data.
    for (const uint32_t offset : undecodable_offsets_) {
      const auto next = std::ranges::upper_bound(section_.labels, offset, {}, &Label::offset);
      ranges.emplace_back(offset,
                          next == section_.labels.end() ? section_.bytes.size() : next->offset);
    }
  }

  void buildFunction() {
    Function& function = lifted_.function;
    function.callable = isCallable(label_);
    // In a callable function, an unresolved jump is a tail call.
    if (unresolved_jump_ && !function.callable) {
      markUnchecked(graph_.nodes[*unresolved_jump_].offset,
                    "the address that this jumps to cannot be told");
    }
    const std::vector<InstructionGraph::Node>& nodes = graph_.nodes;
    function.instructions.reserve(nodes.size());
    function.registers.reserve(4 * nodes.size());
    llvm::DenseSet<uint32_t> cloned_offsets;
    for (uint32_t i = 0; i < nodes.size(); ++i) {
      const InstructionGraph::Node& node = nodes[i];
      if (i == 0 || node.is_target || !nodes[i - 1].falls_through ||
          nodes[i - 1].decoded->control_flow != ControlFlow::FallThrough) {
        function.blocks.push_back({i, i});
      }
      ++function.blocks.back().end;
      Instruction& instruction = function.instructions.emplace_back(node.decoded->instruction);
      instruction.kind = node.kind;
      instruction.offset = node.offset;
      if (instruction.kind == Kind::Salu && section_.isRelocated(node.offset, node.decoded->size)) {
        instruction.flags &= ~(kMovesConstant | kAddsConstant | kComparesConstant);
        instruction.mask_operation = {};
      }
      if (instruction.hasFlag(kIdInM0) || instruction.kind == Kind::BarrierInit)
        readM0(i, instruction);
      instruction.first_register = function.registers.size();
      for (const RegisterRange registers : node.decoded->registers)
        function.registers.push_back(registers);
      if (node.decoded->indexing != Indexing::None) resolveIndexing(i, instruction);
      if (node.context == 0 ||
          (!node_indices_.contains(node.offset) && cloned_offsets.insert(node.offset).second)) {
        ++lifted_.instruction_count;
      }
    }
    for (size_t block_index = 0; block_index < function.blocks.size(); ++block_index) {
      Block& block = function.blocks[block_index];
      if (nodes[block.end - 1].falls_through) block.successors.push_back(block_index + 1);
      for (const uint32_t to : graph_.successors.lookup(block.end - 1))
        block.successors.push_back(function.getBlockIndex(to));
    }
  }

  const Code& code_;
  const Section& section_;
  uint32_t start_;
  const Label* label_;
  const llvm::BitVector* excluded_;
  LinkSites link_sites_;
  Decoder& decoder_;
  InstructionGraph graph_;
  AddressFinder address_finder_;
  LiftedFunction lifted_;
  llvm::DenseMap<uint64_t, uint32_t> node_indices_;
  using Edge = std::tuple<uint32_t, uint32_t, uint32_t>;  // Target context and offset, source node.
  std::priority_queue<Edge, std::vector<Edge>, std::greater<>> worklist_;
  llvm::DenseSet<std::pair<uint32_t, uint64_t>> queued_edges_;
  std::vector<uint32_t> indirect_branches_;
  std::optional<uint32_t> unresolved_jump_;
  std::vector<Context> contexts_{1};
  llvm::DenseMap<uint32_t, uint32_t> call_contexts_;
  llvm::DenseSet<uint64_t> return_offsets_;
  llvm::DenseMap<uint64_t, uint32_t> link_contexts_;
  std::vector<uint32_t> undecodable_offsets_;
};

}  // namespace

void annotateFinalCode(Function& function, bool flat_is_global) {
  function.modes.flat_is_global |= flat_is_global;
  for (Instruction& instruction : function.instructions) {
    if (instruction.hasFlag(kFlatEncoded))
      applyAddressSpace(instruction, AddressSpaceClass::Unspecified, function.modes);
  }
  annotateInstructions(function);
}

LiftedFunction liftFunction(const Code& code, const Section& section, uint32_t offset,
                            const llvm::BitVector* excluded) {
  FunctionLifter lifter(code, section, offset, excluded, {});
  lifter.discoverReachableCode();
  LinkSites links = lifter.findLinkSites();
  if (links.returns.empty()) return std::move(lifter).buildResult();
  FunctionLifter lifter_with_links(code, section, offset, excluded, std::move(links));
  lifter_with_links.discoverReachableCode();
  return std::move(lifter_with_links).buildResult();
}

}  // namespace waitfuzz
