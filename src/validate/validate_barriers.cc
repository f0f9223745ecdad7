#include "src/validate/validate_barriers.h"

#include <algorithm>
#include <map>
#include <set>
#include <variant>

#include "llvm/ADT/STLExtras.h"

#include "oracles/analysis/path_search.h"
#include "src/lift/opcodes.h"

namespace waitfuzz {
namespace {

// Returns a shortest path from the marker `from` to the marker `to`. std::nullopt denotes the
// function entry for `from`, and the end of the program for `to`.
std::optional<Path> findPathBetweenMarkers(const Function& code, std::optional<int32_t> from,
                                           std::optional<int32_t> to) {
  std::vector<ProgramPoint> starts;
  if (!from) starts.emplace_back();
  for (const uint32_t index : from ? findMarker(code, *from) : Path())
    starts.push_back(getPointAfter(code, index));
  const auto transfer = [&](std::monostate, uint32_t index) {
    const Instruction& instruction = code.instructions[index];
    if (instruction.kind != Kind::Sleep && instruction.kind != Kind::End)
      return SearchAction::Continue;
    const bool is_goal = instruction.kind == Kind::Sleep ? instruction.immediate == to : !to;
    return is_goal ? SearchAction::Match : SearchAction::Prune;
  };
  std::optional<PathMatch> match =
      findPath(code, Forward(), starts, std::monostate(), transfer, std::equal_to());
  if (!match) return std::nullopt;
  match->path.pop_back();
  return std::move(match->path);
}

void addWaveOperations(const Function& code, const Instruction& instruction,
                       std::vector<WaveOperation>& operations) {
  if (const unsigned bound = instruction.wait[code.family->getCounter(Queue::Lds)];
      bound != Wait::kNone) {
    operations.push_back(
        {.kind = WaveOperation::Kind::Retire, .operand = static_cast<int32_t>(bound)});
  }
  if (isBarrier(instruction.kind))
    operations.push_back({.event = getBarrierEvent(instruction), .line = instruction.line});
  if (instruction.kind != Kind::Lds) return;
  const llvm::StringRef stem = getOpcodeInfo(instruction.opcode).stem;
  const bool is_byte_access = stem.contains("_B8") || stem.contains("_U8") || stem.contains("_I8");
  operations.push_back({.kind = instruction.write_count != 0 ? WaveOperation::Kind::Read
                                                             : WaveOperation::Kind::Write,
                        .operand = is_byte_access ? 0 : (stem.contains("16") ? 1 : -1)});
}

// Returns the length of the longest prefix of `operations` that a path from the entry performs, or
// operations.size() + 1 if a path performs all of them and then exits.
size_t computeLongestMatch(const Function& code, const std::vector<WaveOperation>& operations) {
  size_t longest_count = 0;
  std::set<std::pair<uint32_t, size_t>> seen;
  for (std::vector<std::pair<uint32_t, size_t>> worklist = {{0, 0}}; !worklist.empty();) {
    auto [block_index, matched_count] = worklist.back();
    worklist.pop_back();
    const Block& block = code.blocks[block_index];
    const bool is_match = std::ranges::all_of(
        std::span(code.instructions).subspan(block.begin, block.end - block.begin),
        [&](const Instruction& instruction) {
          if (!isBarrier(instruction.kind)) return true;
          if (matched_count == operations.size() ||
              !matchesBarrierEvent(operations[matched_count].event, instruction))
            return false;
          longest_count = std::max(longest_count, ++matched_count);
          return true;
        });
    if (!is_match) continue;
    if (block.successors.empty() && matched_count == operations.size()) return matched_count + 1;
    for (const uint32_t next : block.successors) {
      if (seen.emplace(next, matched_count).second) worklist.emplace_back(next, matched_count);
    }
  }
  return longest_count;
}

Finding makeOrderFinding(Note violation, const BarrierEvent& event) {
  const std::string text = toString(event);
  return {.rule = Rule::BarOrder,
          .violation = std::move(violation),
          .signature = {"barrier-order", {text.substr(0, text.find(' '))}}};
}

}  // namespace

std::optional<Protocol> extractCompiledProtocol(const Function& code, const WaveTraces& source) {
  std::map<std::pair<std::optional<int32_t>, std::optional<int32_t>>, std::optional<Path>> paths;
  Protocol protocol;
  for (const std::vector<int32_t>& markers : source.markers) {
    std::vector<WaveOperation>& operations = protocol.emplace_back();
    std::optional<int32_t> from;
    for (size_t i = 0; i <= markers.size(); ++i) {
      const std::optional<int32_t> to =
          i < markers.size() ? std::optional(markers[i]) : std::nullopt;
      const auto [path, is_new] = paths.try_emplace({from, to});
      if (is_new) path->second = findPathBetweenMarkers(code, from, to);
      if (!path->second) return std::nullopt;
      for (const uint32_t index : *path->second)
        addWaveOperations(code, code.instructions[index], operations);
      from = to;
    }
  }
  return protocol;
}

Finding makeProtocolFinding(const ProtocolViolation& violation, Document document) {
  const char* key = violation.rule == Rule::BarHang ? "protocol-hang"
                    : violation.rule == Rule::BarUb ? "protocol-undefined"
                                                    : "protocol-race";
  return {.rule = violation.rule,
          .violation = {{.line = violation.line, .document = document}, violation.message},
          .notes = {{{.document = document},
                     "the schedule:\n" + llvm::StringRef(violation.schedule).rtrim().str()}},
          .signature = {key}};
}

std::optional<Finding> findUnsupportedBarrier(const Function& code) {
  const auto named_barrier_op = std::ranges::find_if(code.instructions, isNamedBarrierOp);
  if (named_barrier_op == code.instructions.end() || code.family->hasAllFeatures(kNamedBarrier))
    return std::nullopt;
  return Finding{.rule = Rule::GenValid,
                 .violation = makeOutputNote(
                     named_barrier_op->line,
                     "this GPU has no named barriers, and the compiler gives no diagnostic"),
                 .signature = {"foreign-instruction", {"named-barrier"}}};
}

BarrierResult validateBarriers(const SourceFunction& source, const Function& code,
                               bool is_single_wave) {
  if (std::optional<Finding> finding = findUnsupportedBarrier(code)) return {{std::move(*finding)}};
  BarrierResult result;
  if (llvm::any_of(code.instructions,
                   [](const Instruction& instruction) { return instruction.hasFlag(kIdInM0); }))
    result.unchecked_reasons.emplace_back(
        "the id or member count of a barrier event is only known at run time");
  // BAR-SOLO lets a compiler drop the barriers of a single wave.
  if (!source.barriers || source.calls_definitions || is_single_wave) return result;
  for (const Instruction& instruction : code.instructions) {
    const auto matches_instruction = [&](const WaveOperation& operation) {
      return matchesBarrierEvent(operation.event, instruction);
    };
    if (!isBarrier(instruction.kind) || llvm::any_of(*source.barriers, matches_instruction))
      continue;
    const BarrierEvent event = getBarrierEvent(instruction);
    result.findings.push_back(makeOrderFinding(
        makeOutputNote(instruction.line, "the source has no " + toString(event)), event));
  }
  if (source.protocols.empty()) return result;
  for (const std::vector<WaveOperation>& operations :
       result.findings.empty() ? source.protocols.back() : Protocol()) {
    const size_t matched_count = operations.empty() ? 1 : computeLongestMatch(code, operations);
    if (matched_count > operations.size()) continue;
    const WaveOperation& operation = operations[std::min(matched_count, operations.size() - 1)];
    result.findings.push_back(makeOrderFinding(
        makeProgramNote(
            operation.line,
            "no path of the output performs a wave's barrier events in source order, up to this " +
                toString(operation.event)),
        operation.event));
    break;
  }
  std::optional<ProtocolViolation> first_violation;
  for (const Protocol& protocol : source.protocols) {
    constexpr size_t kMaxStates = 200'000;
    const ProtocolResult outcome = exploreProtocol(protocol, kMaxStates);
    if (!outcome)
      result.unchecked_reasons.emplace_back(
          "its barrier protocol has more states than the limit of 200,000");
    if (!outcome || !*outcome) return result;
    if (!first_violation) first_violation = *outcome;
  }
  result.findings.push_back(makeProtocolFinding(*first_violation, Document::Program));
  result.is_source_invalid = true;
  return result;
}

}  // namespace waitfuzz
