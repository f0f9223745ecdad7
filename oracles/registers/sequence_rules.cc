#include "oracles/registers/sequence_rules.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <utility>

#include "oracles/analysis/path_search.h"

namespace waitfuzz {
namespace {

constexpr RegisterRange kVcc = {unit::kVcc, 2};

// Each rule is a small automaton that runs along all paths, starting in state 0.
struct Transition {
  unsigned state = 0;
  // The instruction is the producer of a later violation.
  bool is_producer = false;
  // Set if the instruction violates the rule. runAutomaton() fills in the instructions and the
  // path.
  std::optional<Hazard> violation;
};

// `step(state, instruction)` returns a Move. Each instruction is reported at most once.
template <typename StepFunction>
void runAutomaton(const Function& function, std::vector<Hazard>& hazards, StepFunction step) {
  struct SearchState {
    unsigned automaton_state = 0;
    uint32_t producer = 0;
  };
  std::set<uint32_t> reported_consumers;
  const auto transfer = [&](SearchState& state, uint32_t index) {
    Transition transition = step(state.automaton_state, function.instructions[index]);
    const bool is_new_violation = transition.violation && reported_consumers.insert(index).second;
    if (is_new_violation) {
      Hazard& hazard = hazards.emplace_back(std::move(*transition.violation));
      hazard.producer = state.producer;
      hazard.consumer = index;
    }
    state = {transition.state, transition.is_producer ? index : state.producer};
    return is_new_violation ? SearchAction::Match : SearchAction::Continue;
  };
  const ProgramPoint entry;
  PathSearch search(function, Forward(), {&entry, 1}, SearchState());
  search.forEachMatch(
      transfer, [](SearchState a, SearchState b) { return a.automaton_state == b.automaton_state; },
      [&](SearchState, uint32_t) {
        hazards.back().path = search.buildPath(hazards.back().producer);
        return true;
      });
}

// HAZ-GWS, HAZ-GDS-ALWAYS
Transition stepAfterGds(unsigned state, const Instruction& instruction) {
  enum : uint8_t { Idle, WaitExpected, Waited };
  Transition transition;
  if (state == WaitExpected && instruction.wait[Counter::Lgkm] == 0) transition.state = Waited;
  if (state == WaitExpected && transition.state != Waited) {
    if (instruction.kind == Kind::Wait) return {WaitExpected};
    transition.violation =
        Hazard{.rule = Rule::HazGdsAlways,
               .needed = {{Counter::Lgkm, 0}},
               .message = "the wave goes on before an operation that always uses GDS is complete"};
  }
  if (instruction.hasFlag(kAlwaysGds)) transition = {WaitExpected, true, transition.violation};
  return transition;
}

// HAZ-GWS
Transition stepAfterWaveSync(unsigned state, const Instruction& instruction) {
  enum : uint8_t { Idle, Issued, Waited };
  if (instruction.hasFlag(kWaveSync)) return {Issued, true};
  if (state == Issued && instruction.kind == Kind::Wait) return {Waited};
  if (state != Waited || instruction.class_name != "end") return {};
  return {.violation = Hazard{
              .rule = Rule::HazGws,
              .message = "the program ends directly after the wait for a wave-sync operation",
              .suggested_fix = "s_nop 0"}};
}

bool writesVcc(const Function& function, const Instruction& instruction, bool is_full_write) {
  const unsigned width = function.modes.wave32 ? 1 : 2;
  return std::ranges::any_of(function.getWrites(instruction), [&](RegisterRange written) {
    if (!written.overlapsWith({unit::kVcc, static_cast<uint8_t>(width)})) return false;
    return is_full_write ==
           (written.first <= kVcc.first && written.first + written.count >= kVcc.first + width);
  });
}

// HAZ-VCCZ
Transition stepVcczAfterScalarLoad(const Function& function, unsigned state,
                                   const Instruction& instruction) {
  enum : uint8_t { Valid, LoadPending, Corrupt };
  if (instruction.kind == Kind::Scalar && instruction.write_count != 0) return {LoadPending, true};
  if (instruction.kind == Kind::Call) return {};
  if (state == LoadPending && instruction.wait[Counter::Lgkm] == 0) state = Corrupt;
  if (state != Valid && instruction.hasFlag(kReadsVccz)) {
    return {.state = state,
            .violation = Hazard{.rule = Rule::HazVccz,
                                .message = "vccz is read, and a scalar load may have corrupted it",
                                .suggested_fix = state == LoadPending
                                                     ? "s_waitcnt lgkmcnt(0); s_mov_b64 vcc, vcc"
                                                     : "s_mov_b64 vcc, vcc"}};
  }
  if (state == Corrupt && writesVcc(function, instruction, /*is_full_write=*/true)) return {Valid};
  return {state};
}

// HAZ-VCCZ-PART
Transition stepVcczAfterPartialWrite(const Function& function, unsigned state,
                                     const Instruction& instruction) {
  enum : uint8_t { Valid, Stale };
  Transition transition{state};
  if (state == Stale && instruction.hasFlag(kReadsVccz)) {
    transition.violation = Hazard{
        .rule = Rule::HazVcczPart,
        .message = "vccz is read, and the last write of vcc did not update it",
        .suggested_fix = function.modes.wave32 ? "s_mov_b32 vcc_lo, vcc_lo" : "s_mov_b64 vcc, vcc"};
  }
  const bool is_full_write = writesVcc(function, instruction, /*is_full_write=*/true);
  const bool is_partial_write = writesVcc(function, instruction, /*is_full_write=*/false);
  if (is_full_write || instruction.kind == Kind::Call) transition.state = Valid;
  if (instruction.kind == Kind::MessageReply
          ? is_full_write || is_partial_write
          : is_partial_write && function.family->hasAllFeatures(kStaleVccz)) {
    transition.state = Stale;
    transition.is_producer = true;
  }
  return transition;
}

// MSB-SETREG
Transition stepAfterModeWrite(unsigned state, const Instruction& instruction) {
  if (instruction.hasFlag(kWritesMode)) return {1, true};
  if (state == 0 || !instruction.hasFlag(kSetsBanks)) return {};
  return {.violation =
              Hazard{.rule = Rule::MsbSetreg,
                     .message = "s_set_vgpr_msb is unreliable directly after a write of MODE",
                     .suggested_fix = "s_nop 0"}};
}

// END-DEALLOC
Transition stepAfterDealloc(unsigned state, const Instruction& instruction) {
  const Kind kind = instruction.kind;
  if (state == 0) return {instruction.hasFlag(kDealloc) ? 1U : 0U, instruction.hasFlag(kDealloc)};
  if (kind == Kind::End || kind == Kind::Wait || kind == Kind::Nop || kind == Kind::Branch)
    return {1};
  return {.violation = Hazard{.rule = Rule::EndDealloc,
                              .message = "the wave goes on after it has given up its VGPRs",
                              .suggested_fix = "s_endpgm"}};
}

// END-DEALLOC
Transition stepAfterAllocation(unsigned state, const Instruction& instruction) {
  if (instruction.hasFlag(kAllocatesVgprs)) return {1, true};
  if (state == 0 || !instruction.hasFlag(kDealloc)) return {state};
  return {.violation = Hazard{.rule = Rule::EndDealloc,
                              .message = "MSG_DEALLOC_VGPRS is sent by a wave with dynamic VGPRs",
                              .suggested_fix = "no message"}};
}

// ASY-ARRIVE
Transition stepBeforeAsyncArrive(unsigned state, const Instruction& instruction) {
  enum : uint8_t { Pending, Waited };
  if (instruction.wait[Counter::VmVsrc] == 0) return {Waited};
  if (state == Pending && instruction.hasFlag(kAsyncArrive)) {
    return {.violation =
                Hazard{.rule = Rule::AsyArrive,
                       .needed = {{Counter::VmVsrc, 0}},
                       .message = "an async barrier arrive has no wait for vm_vsrc(0) before it"}};
  }
  if (isMemory(instruction.kind) || instruction.kind == Kind::Call) return {Pending};
  return {state};
}

// ASY-ARRIVE
Transition stepAfterAsyncArrive(unsigned state, const Instruction& instruction) {
  enum : uint8_t { Idle, Issued };
  Transition transition;
  if (state == Issued && instruction.wait[Counter::VmVsrc] != 0) {
    if (instruction.kind == Kind::Wait || instruction.kind == Kind::Nop ||
        instruction.hasFlag(kSetsBanks))
      return {Issued};
    transition.violation =
        Hazard{.rule = Rule::AsyArrive,
               .needed = {{Counter::VmVsrc, 0}},
               .message = "an async barrier arrive has no wait for vm_vsrc(0) after it"};
  }
  if (instruction.hasFlag(kAsyncArrive)) transition = {Issued, true, transition.violation};
  return transition;
}

void checkAsyncArrives(const Function& function, std::vector<Hazard>& hazards) {
  size_t first = hazards.size();
  runAutomaton(function, hazards, stepBeforeAsyncArrive);
  for (; first < hazards.size(); ++first) {
    hazards[first].producer = hazards[first].consumer;
    hazards[first].path = {hazards[first].consumer};
  }
  runAutomaton(function, hazards, stepAfterAsyncArrive);
  // The wait belongs directly after the arrive.
  for (; first < hazards.size(); ++first) {
    Path& path = hazards[first].path;
    path.resize(std::min<size_t>(path.size(), 2));
    hazards[first].consumer = path.back();
  }
}

// Appends a copy of `hazard` for each instruction that satisfies `predicate` and overwrites one of
// its own sources.
template <typename Predicate>
void checkSelfOverwrites(const Function& function, std::vector<Hazard>& hazards, Hazard hazard,
                         Predicate predicate) {
  for (uint32_t i = 0; i < function.instructions.size(); ++i) {
    const Instruction& instruction = function.instructions[i];
    if (!predicate(instruction) || instruction.write_count == 0) continue;
    const RegisterRange result = function.getWrites(instruction).front();
    if (std::ranges::none_of(function.getReads(instruction),
                             [&](RegisterRange source) { return source.overlapsWith(result); }))
      continue;
    hazard.consumer = hazard.producer = i;
    hazard.path = {i};
    hazards.push_back(hazard);
  }
}

// HAZ-SMEM-REPLAY. A single-dword load completes or fails atomically. A multi-dword load may return
// some dwords, and be replayed for the rest.
void checkWideScalarLoads(const Function& function, std::vector<Hazard>& hazards) {
  checkSelfOverwrites(
      function, hazards,
      {.rule = Rule::HazSmemReplay,
       .message = "this scalar load of several dwords overwrites its own address, and XNACK may "
                  "replay it",
       .suggested_fix = "a destination that does not overlap the address"},
      [&](const Instruction& instruction) {
        return instruction.kind == Kind::Scalar && instruction.class_name == "scalar-load" &&
               instruction.write_count != 0 && function.getWrites(instruction).front().count > 1;
      });
}

// HAZ-SMEM-REPLAY, in clauses of two or more instructions.
void checkScalarClauses(const Function& function, std::vector<Hazard>& hazards) {
  for (const Block& block : function.blocks) {
    std::array<uint32_t, unit::kAnySgpr> last_reader{};  // The reader's index plus 1, or 0.
    for (uint32_t clause_begin = block.begin, i = clause_begin; i < block.end; ++i) {
      const Instruction& instruction = function.instructions[i];
      if (instruction.kind != Kind::Scalar) {
        clause_begin = i + 1;
        continue;
      }
      for (const RegisterRange read : function.getReads(instruction)) {
        std::fill_n(last_reader.begin() + read.first, read.count, i + 1);
      }
      if (i == clause_begin) continue;
      uint32_t clobbered_reader = 0;
      for (uint32_t writer = i == clause_begin + 1 ? clause_begin : i; writer <= i; ++writer) {
        for (const RegisterRange written : function.getWrites(function.instructions[writer])) {
          for (unsigned r = 0; r < written.count; ++r)
            clobbered_reader = std::max(clobbered_reader, last_reader[written.first + r]);
        }
      }
      if (clobbered_reader <= clause_begin) continue;
      const uint32_t producer = std::min(clobbered_reader - 1, i - 1);
      Path path;
      for (uint32_t index = producer; index <= i; ++index) path.push_back(index);
      hazards.push_back({.rule = Rule::HazSmemReplay,
                         .consumer = i,
                         .producer = producer,
                         .message =
                             "this clause of scalar loads overwrites one of its own sources, "
                             "and XNACK may replay it",
                         .suggested_fix = "s_nop 0",
                         .path = std::move(path)});
      clause_begin = i;
    }
  }
}

}  // namespace

std::vector<Hazard> checkSequences(const Function& function) {
  std::vector<Hazard> hazards;
  const Family& family = *function.family;
  const auto run_if_present = [&](uint32_t flags, auto step) {
    if ((function.flags & flags) == flags) runAutomaton(function, hazards, step);
  };
  const auto bind_function = [&](auto step) {
    return
        [&, step](unsigned state, const Instruction& next) { return step(function, state, next); };
  };
  run_if_present(kAlwaysGds, stepAfterGds);
  run_if_present(kWaveSync, stepAfterWaveSync);
  if (family.hasAllFeatures(kVcczBug))
    run_if_present(kReadsVccz, bind_function(stepVcczAfterScalarLoad));
  if (family.hasAllFeatures(kStaleVccz) || function.hasKind(Kind::MessageReply)) {
    run_if_present(kReadsVccz, bind_function(stepVcczAfterPartialWrite));
  }
  run_if_present(kDealloc, stepAfterDealloc);
  run_if_present(kDealloc | kAllocatesVgprs, stepAfterAllocation);
  if (function.modes.is_final_code) {
    run_if_present(kWritesMode | kSetsBanks, stepAfterModeWrite);
    if ((function.flags & kAsyncArrive) != 0) checkAsyncArrives(function, hazards);
    if ((function.flags & kWaveSync) != 0) {
      checkSelfOverwrites(
          function, hazards,
          {.rule = Rule::HazOrderedCount,
           .message =
               "this ordered count has one VGPR as source and destination, and may be replayed",
           .suggested_fix = "a destination other than the source"},
          [](const Instruction& instruction) { return instruction.hasFlag(kWaveSync); });
    }
    // On targets with xcnt, replay is enabled unless XNACK is explicitly off, and X-WAR covers
    // clauses.
    const bool has_xcnt = family.hasCounter(Counter::X);
    if (has_xcnt ? !function.modes.xnack_off : function.modes.xnack)
      checkWideScalarLoads(function, hazards);
    if (function.modes.xnack && !has_xcnt) checkScalarClauses(function, hazards);
  }
  std::ranges::sort(hazards, {},
                    [](const Hazard& h) { return std::pair(h.consumer, getId(h.rule)); });
  return hazards;
}

}  // namespace waitfuzz
