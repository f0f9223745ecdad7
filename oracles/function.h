// The oracles' model of machine code: what each instruction reads, writes, counts and waits for.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "oracles/event.h"
#include "oracles/feature_set.h"
#include "oracles/target.h"
#include "oracles/wait.h"

namespace waitfuzz {

// The index of a 32-bit register.
using RegisterUnit = uint16_t;

namespace unit {
inline constexpr RegisterUnit kSgpr = 0;
inline constexpr RegisterUnit kVcc = 106;
inline constexpr RegisterUnit kTtmp = 108;
inline constexpr RegisterUnit kM0 = 124;
inline constexpr RegisterUnit kExec = 126;
inline constexpr RegisterUnit kFlatScratch = 128;
inline constexpr RegisterUnit kXnackMask = 130;
inline constexpr RegisterUnit kScc = 132;
// Pseudo-registers: each represents the operations that a rule requires to be complete.
inline constexpr RegisterUnit kAnySgpr = 133;     // ABI-ENTRY
inline constexpr RegisterUnit kAnyVgpr = 134;     // ABI-ENTRY
inline constexpr RegisterUnit kAtReturn = 135;    // ABI-RET
inline constexpr RegisterUnit kScratch = 136;     // END-SCRATCH
inline constexpr RegisterUnit kTranslated = 137;  // X-DEF, X-ATOMIC
inline constexpr RegisterUnit kGds = 138;         // HAZ-GWS
inline constexpr RegisterUnit kVmem = 139;        // END-EARLY
inline constexpr RegisterUnit kVgpr = 140;
// A tuple may start at the last register of a file.
inline constexpr RegisterUnit kAgpr = kVgpr + 1024 + 32;
inline constexpr RegisterUnit kCount = kAgpr + 256 + 32;
}  // namespace unit

// Returns the name of `unit` in assembly syntax.
std::string getRegisterName(RegisterUnit unit);

inline constexpr uint8_t kLowHalf = 1;
inline constexpr uint8_t kHighHalf = 2;
inline constexpr uint8_t kBothHalves = 3;

// Selects the VGPR bank of a vector operand (MSB-ROLE). In the field order of s_set_vgpr_msb.
enum class OperandRole : uint8_t { Src0, Src1, Src2, Dst, None };

struct RegisterRange {
  RegisterUnit first = 0;
  uint8_t count = 0;
  uint8_t halves = kBothHalves;
  OperandRole role = OperandRole::None;
  // The operand is the data of a store or an atomic.
  bool is_store_data : 1 = false;
  // m0 is added to `first`, so the operand may be any later register.
  bool indexed : 1 = false;
  // A VALU operation may have read this SGPR pair earlier (HAZ-SGPR12).
  bool is_tracked : 1 = false;

  bool isVector() const { return first >= unit::kVgpr; }
  bool overlapsWith(RegisterRange other) const {
    return first < other.first + other.count && other.first < first + count;
  }
};

// A bitwise operation that computes a lane mask (HAZ-LANES).
struct MaskOperation {
  // Bit 2a + b of a truth table is the result for the source bits a and b.
  static constexpr uint8_t kFirst = 0b1100;
  static constexpr uint8_t kSecond = 0b1010;
  // A source is the unit of a scalar register, or one of these values.
  static constexpr uint8_t kImmediate = 0xfe;  // Sign-extended.
  static constexpr uint8_t kUnknown = 0xff;

  uint8_t word_count : 2 = 0;  // 0 for any other instruction.
  // Its first result is the old EXEC. Each other result is that of the operation.
  bool saves_exec : 1 = false;
  uint8_t truth_table : 4 = 0;
  uint8_t first = kUnknown;
  uint8_t second = kUnknown;
};

struct Instruction {
  Kind kind = Kind::Other;
  uint8_t outcomes = 0;
  // A slice of Function::registers: the writes, then the reads.
  uint8_t write_count = 0;
  uint8_t read_count = 0;
  uint32_t first_register = 0;
  uint32_t flags = 0;
  // A barrier's id, a sleep's length, a mode's new value, a scalar constant, or the cache policy of
  // a VMEM operation.
  int32_t immediate = 0;
  // Satisfied before the instruction accesses any register.
  Wait wait;
  // The member count that a barrier event sets, or 0 (BAR-M0).
  uint8_t member_count = 0;
  MaskOperation mask_operation;
  // For reports only: the lifter's opcode, the location as a line or a code offset, and the name of
  // the instruction class.
  uint32_t opcode = 0;
  uint32_t line = 0;
  uint32_t offset = 0;
  std::string_view class_name;
  // Set by annotateInstructions(): the queues that receive an event, and the queues that the
  // hardware drains before the instruction issues.
  QueueSet queues = 0;
  QueueSet drains = 0;

  bool hasFlag(uint32_t flag_mask) const { return (flags & flag_mask) != 0; }
};

// The instructions [begin, end).
struct Block {
  uint32_t begin = 0;
  uint32_t end = 0;
  std::vector<uint32_t> successors;
};

// The GPU configuration, and the options that enable rules.
struct Modes {
  bool wave32 = false;
  bool xnack = false;      // Known to be on.
  bool xnack_off = false;  // Known to be off.
  bool ecc = false;
  bool point_sampling = false;
  bool memory_ordered = true;  // ORD-SAMPLE10
  // A flat_* instruction with an unknown address space is assumed not to access LDS.
  bool flat_is_global = false;
  // False for code that later passes still add waits and no-ops to.
  bool is_final_code = true;
  // Also applies ORD-WB to loads that both compilers assume to write back in order (D5).
  bool strict = false;
};

Modes computeModes(const Target& target, const FeatureSet& features);
// `features` is as for llc's -mattr.
Modes computeModes(const Target& target, std::string_view features);

// The index that represents any instruction of the caller (ABI-ENTRY).
inline constexpr uint32_t kCaller = std::numeric_limits<uint32_t>::max();

// Block 0 is the entry. Call annotateInstructions() before passing a function to an oracle.
struct Function {
  const Family* family = nullptr;
  Modes modes;
  // If true, operations of the caller may be pending at entry (ABI-ENTRY). Otherwise none are
  // (ABI-LAUNCH).
  bool callable = false;
  std::vector<Instruction> instructions;
  std::vector<Block> blocks;  // Covering `instructions` in order, without gaps.
  std::vector<RegisterRange> registers;
  // If the model is incomplete, the reason and the instruction's index. Reported hazards are still
  // valid, but the absence of hazards proves nothing.
  std::string unchecked_reason;
  uint32_t unchecked_index = 0;
  // Set by annotateInstructions(): the union of all instructions' flags, and a bit for each Kind
  // that occurs.
  uint32_t flags = 0;
  uint64_t kind_mask = 0;

  std::span<const RegisterRange> getWrites(const Instruction& instruction) const {
    return std::span(registers).subspan(instruction.first_register, instruction.write_count);
  }
  std::span<const RegisterRange> getReads(const Instruction& instruction) const {
    return std::span(registers).subspan(instruction.first_register + instruction.write_count,
                                        instruction.read_count);
  }
  bool hasKind(Kind kind) const { return (kind_mask >> toIndex(kind) & 1) != 0; }
  uint32_t getBlockIndex(uint32_t instruction) const;
  // Records that the model is incomplete at `instruction`. Only the first `reason` is kept.
  void markUnchecked(uint32_t instruction, std::string_view reason);
};

// The instruction indices of one execution, in order.
using Path = std::vector<uint32_t>;

// The point before the instruction at index `position`, or the end of `block` if `position` is that
// block's end.
struct ProgramPoint {
  uint32_t block = 0;
  uint32_t position = 0;
};

inline ProgramPoint getPointBefore(const Function& function, uint32_t instruction_index) {
  return {function.getBlockIndex(instruction_index), instruction_index};
}

inline ProgramPoint getPointAfter(const Function& function, uint32_t instruction_index) {
  return {function.getBlockIndex(instruction_index), instruction_index + 1};
}

}  // namespace waitfuzz
