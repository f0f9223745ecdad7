#include "src/lift/graph.h"

#include <algorithm>

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace waitfuzz {
namespace {

constexpr unsigned kMaxDepth = 12;
constexpr size_t kMaxValues = 256;

uint32_t evaluateBinaryOperation(ScalarOperation operation, uint32_t a, uint32_t b) {
  switch (operation) {
    case ScalarOperation::Subtract:
      return a - b;
    case ScalarOperation::And:
      return a & b;
    case ScalarOperation::Or:
      return a | b;
    case ScalarOperation::ShiftLeft:
      return a << b % 32;
    case ScalarOperation::ShiftRight:
      return a >> b % 32;
    default:
      return a + b;
  }
}

bool mergeValues(AddressFinder::Values& destination, const AddressFinder::Values& source) {
  if (!destination || !source) return false;
  destination->append(*source);
  llvm::sort(*destination);
  destination->erase(llvm::unique(*destination), destination->end());
  return destination->size() <= kMaxValues;
}

}  // namespace

AddressFinder::Values AddressFinder::findValues(uint32_t node_index,
                                                DecodedInstruction::Source source, unsigned depth,
                                                bool is_subtrahend) {
  if (!source.is_register) {
    const InstructionGraph::Node& user = graph_.nodes[node_index];
    return section_.isRelocated(user.offset, user.decoded->size) ? std::nullopt
                                                                 : Values({source.value});
  }
  if (depth == kMaxDepth) return std::nullopt;
  if (const auto resolved = cache_.find({node_index, source.value}); resolved != cache_.end())
    return resolved->second;

  Values values = Values::value_type();
  llvm::DenseSet<uint32_t> visited;
  llvm::SmallVector<uint32_t> worklist;
  // Returns false at the entry node, where the register's value is unknown.
  const auto push_predecessors = [&](uint32_t current_index) {
    if (current_index > 0 && graph_.nodes[current_index - 1].falls_through)
      worklist.push_back(current_index - 1);
    if (graph_.nodes[current_index].is_target && visited.insert(current_index).second)
      worklist.append(graph_.predecessors.at(current_index));
    return current_index != 0;
  };
  bool resolved = push_predecessors(node_index);
  while (resolved && !worklist.empty()) {
    const uint32_t current_index = worklist.pop_back_val();
    const DecodedInstruction& decoded = *graph_.nodes[current_index].decoded;
    const auto writes =
        llvm::ArrayRef(decoded.registers).take_front(decoded.instruction.write_count);
    const auto* write = llvm::find_if(
        writes, [&](RegisterRange w) { return w.overlapsWith({RegisterUnit(source.value), 1}); });
    if (write != writes.end()) {
      resolved = write->first == source.value &&
                 mergeValues(values, evaluateNode(current_index, depth + 1, is_subtrahend));
    } else if (source.value == unit::kM0 && graph_.nodes[current_index].kind == Kind::Call) {
      resolved = false;
    } else if (const auto cached_entry = decoded.control_flow == ControlFlow::FallThrough &&
                                                 !isBarrier(decoded.instruction.kind)
                                             ? cache_.end()
                                             : cache_.find({current_index, source.value});
               cached_entry != cache_.end()) {
      resolved = mergeValues(values, cached_entry->second);
    } else {
      resolved = push_predecessors(current_index);
    }
  }
  if (!resolved) values.reset();
  return cache_[{node_index, source.value}] = values;
}

std::vector<uint32_t> AddressFinder::findLinks(uint32_t node_index,
                                               DecodedInstruction::Source source) {
  // A cache hit would skip the search that records the links.
  clearCache();
  links_.clear();
  findValues(node_index, source);
  llvm::sort(links_);
  links_.erase(llvm::unique(links_), links_.end());
  return links_;
}

AddressFinder::Values AddressFinder::evaluateNode(uint32_t node_index, unsigned depth,
                                                  bool is_subtrahend) {
  const DecodedInstruction& decoded = *graph_.nodes[node_index].decoded;
  const ScalarOperation operation = decoded.scalar_operation;
  if (operation == ScalarOperation::GetPc) links_.push_back(graph_.nodes[node_index].offset);
  if (operation == ScalarOperation::GetPc || decoded.instruction.kind == Kind::Call) {
    return Values({graph_.nodes[node_index].offset + decoded.size});
  }
  if (operation == ScalarOperation::Unknown) return std::nullopt;
  Values first = findValues(node_index, decoded.sources[0], depth, false);
  if (!first || operation == ScalarOperation::Move) return first;
  if (operation == ScalarOperation::Abs) {
    // A bidirectional long branch subtracts the magnitude only on its path for negative
    // displacements. Negating the value on that path gives both paths the same, correct target.
    for (uint32_t& value : *first) value = is_subtrahend || int32_t(value) < 0 ? -value : value;
    return first;
  }
  const bool is_subtraction = operation == ScalarOperation::Subtract;
  const Values second = findValues(node_index, decoded.sources[1], depth, is_subtraction);
  if (operation == ScalarOperation::Select)
    return mergeValues(first, second) ? first : std::nullopt;
  if (!second || first->size() * second->size() > kMaxValues) return std::nullopt;
  Values results = Values::value_type();
  for (const uint32_t a : *first) {
    for (const uint32_t b : *second) results->push_back(evaluateBinaryOperation(operation, a, b));
  }
  return results;
}

}  // namespace waitfuzz
