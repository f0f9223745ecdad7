#include "src/lift/decoder.h"

#include <map>
#include <tuple>

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/Support/Endian.h"

#include "src/lift/instruction.h"
#include "src/lift/mc.h"
#include "src/lift/opcodes.h"
#include "src/lift/recovery.h"
#include "src/lift/registers.h"

namespace waitfuzz {
namespace {

using llvm::support::endian::read16le;
using llvm::support::endian::read32le;
using llvm::support::endian::read64le;

// The maximum number of cached instructions per thread. Each takes about 200 bytes.
constexpr size_t kMaxCachedInstructions = 150'000;
constexpr size_t kMaxInstructionSize = 20;

// Returns whether `word`, the second word of an SDWA instruction, has a reserved selector value.
// LLVM decodes such an instruction, but printing it is undefined behavior.
bool hasReservedSelector(const llvm::MCInst& instruction, uint32_t word) {
  const llvm::StringRef name = getMcTables().instructions->getName(instruction.getOpcode());
  if (!name.contains("_sdwa")) return false;
  const auto has_all_bits = [&](unsigned shift, uint32_t mask) {
    return (word >> shift & mask) == mask;
  };
  // A comparison encodes its result register in the bits of the destination selector.
  return has_all_bits(16, 7) || has_all_bits(24, 7) ||
         (!name.starts_with("V_CMP") && (has_all_bits(8, 7) || has_all_bits(11, 3)));
}

std::string getDisassemblerFeatures(const Target& target, const Modes& modes) {
  // Without real-true16, the high half of v0 would be decoded as v128.
  return std::string(modes.wave32 ? "+wavefrontsize32" : "+wavefrontsize64") +
         (target.hasFeature(kTrue16) ? ",+real-true16" : "");
}

ControlFlow getControlFlow(const OpcodeInfo& opcode_info) {
  if (opcode_info.kind == Kind::End) return ControlFlow::Terminate;
  if (opcode_info.kind == Kind::Call)
    return opcode_info.stem == "S_CALL_B64" ? ControlFlow::Call : ControlFlow::IndirectCall;
  if (opcode_info.kind != Kind::Branch) return ControlFlow::FallThrough;
  return llvm::StringSwitch<ControlFlow>(opcode_info.stem)
      .Case("S_BRANCH", ControlFlow::Jump)
      .Case("S_SETPC_B64", ControlFlow::IndirectJump)
      .Case("S_ADD_PC_I64", ControlFlow::RelativeIndirectJump)
      .Default(ControlFlow::ConditionalJump);
}

ScalarOperation getScalarOperation(llvm::StringRef stem) {
  return llvm::StringSwitch<ScalarOperation>(stem)
      .Case("S_GETPC_B64", ScalarOperation::GetPc)
      .Cases({"S_MOV_B32", "S_MOV_B64", "S_MOVK_I32"}, ScalarOperation::Move)
      .Cases({"S_ADD_U32", "S_ADD_I32", "S_ADD_U64", "S_ADDK_I32"}, ScalarOperation::Add)
      .Cases({"S_SUB_U32", "S_SUB_I32", "S_SUB_U64"}, ScalarOperation::Subtract)
      .Case("S_AND_B32", ScalarOperation::And)
      .Case("S_OR_B32", ScalarOperation::Or)
      .Case("S_LSHL_B32", ScalarOperation::ShiftLeft)
      .Case("S_LSHR_B32", ScalarOperation::ShiftRight)
      .Case("S_ABS_I32", ScalarOperation::Abs)
      .Cases({"S_CSELECT_B32", "S_CSELECT_B64"}, ScalarOperation::Select)
      .Default(ScalarOperation::Unknown);
}

// Displacements and literals are read from `bytes`, since a parsed operand may still be a label.
void readScalarOperands(const llvm::MCInst& source, const uint8_t* bytes,
                        DecodedInstruction& decoded) {
  decoded.displacement = 4 * static_cast<int16_t>(read16le(bytes));
  const auto operands = source.getOperands().drop_front(
      getMcTables().instructions->get(source.getOpcode()).getNumDefs());
  const bool has_short_constant = getOpcodeInfo(source.getOpcode()).stem.ends_with("K_I32");
  for (auto [operand, value] : llvm::zip(operands, decoded.sources)) {
    if (operand.isReg()) {
      const RegisterRange register_range = getRegisterRange(operand.getReg());
      value = {true, register_range.count != 0 ? register_range.first : unit::kCount};
    } else if (has_short_constant) {
      value.value = decoded.displacement / 4;
    } else if (operand.isImm()) {
      value.value = operand.getImm();
    } else if (decoded.size >= 8) {
      value.value = read32le(bytes + 4);
    }
  }
}

// Sets the fields that the oracles use to prune infeasible paths.
void describeScalar(llvm::StringRef stem, DecodedInstruction& decoded) {
  Instruction& instruction = decoded.instruction;
  const auto [a, b] = decoded.sources;
  const auto is_sgpr = [](DecodedInstruction::Source source) {
    return source.is_register && source.value < unit::kVcc;
  };
  if (!stem.ends_with("32") || stem.contains("_F32")) return;
  const auto set_flag = [&](InstructionFlag flag, uint32_t constant) {
    instruction.flags |= flag;
    instruction.immediate = static_cast<int32_t>(constant);
  };
  if (stem.starts_with("S_CMP") && is_sgpr(a) && (!b.is_register || is_sgpr(b))) {
    const auto [relation, type] = stem.split('_').second.split('_').second.split('_');
    instruction.outcomes = llvm::StringSwitch<uint8_t>(relation)
                               .Case("EQ", kEqual)
                               .Case("LG", kLess | kGreater)
                               .Case("LT", kLess)
                               .Case("LE", kLess | kEqual)
                               .Case("GT", kGreater)
                               .Default(kGreater | kEqual) |
                           (type == "I32" ? kSigned : 0);
    return set_flag(b.is_register ? kComparesPair : kComparesConstant, b.value);
  }
  if (instruction.write_count == 0 || decoded.registers[0].first >= unit::kVcc) return;
  if (decoded.scalar_operation == ScalarOperation::Move && !a.is_register)
    set_flag(kMovesConstant, a.value);
  if (decoded.scalar_operation == ScalarOperation::Move && is_sgpr(a)) set_flag(kAddsConstant, 0);
  if (decoded.scalar_operation == ScalarOperation::Add && is_sgpr(a) && !b.is_register)
    set_flag(kAddsConstant, b.value);
  if (decoded.scalar_operation == ScalarOperation::Subtract && is_sgpr(a) && !b.is_register)
    set_flag(kAddsConstant, -b.value);
}

// The disassembler uses one opcode, which has a result, for both forms of an image atomic. Bit 0 of
// the cache policy (glc or TH_ATOMIC_RETURN) selects whether the hardware returns the result.
void dropUnreturnedResult(const Family& family, const llvm::MCInst& source,
                          DecodedInstruction& decoded) {
  Instruction& instruction = decoded.instruction;
  if (instruction.class_name != "image-atomic") return;
  // The immediates start with dmask, then dim from gfx10, then unorm before gfx12.
  const size_t policy_index =
      family.hasAllFeatures(kWave32) && !family.hasAllFeatures(kVbuffer) ? 3 : 2;
  const auto immediates = source.getOperands().drop_until(std::mem_fn(&llvm::MCOperand::isImm));
  if (policy_index >= immediates.size() || (immediates[policy_index].getImm() & 1) != 0) return;
  decoded.registers.erase(decoded.registers.begin(),
                          decoded.registers.begin() + instruction.write_count);
  instruction.write_count = 0;
  instruction.kind = Kind::VmemStore;
}

Indexing getIndexing(llvm::StringRef stem) {
  if (stem == "S_SET_GPR_IDX_ON") return Indexing::SetsIndex;
  if (stem.contains("MOVRELSD_2") || stem.contains("SWAPREL")) return Indexing::ByHalvesOfM0;
  return stem.contains("MOVREL") ? Indexing::ByM0 : Indexing::None;
}

// Sets the fields that the oracles use to prove that lanes are disjoint.
void describeMaskOperation(llvm::StringRef stem, bool wave32, DecodedInstruction& decoded) {
  MaskOperation& operation = decoded.instruction.mask_operation;
  constexpr unsigned kA = MaskOperation::kFirst;
  constexpr unsigned kB = MaskOperation::kSecond;
  if (stem.starts_with("V_CMP")) {
    // The result is 0 in each inactive lane.
    operation = {.truth_table = kA & kB, .first = unit::kExec};
    operation.word_count = wave32 ? 1 : 2;
    return;
  }
  const bool is_wide = stem.consume_back("_B64");
  if (!stem.consume_front("S_") || (!is_wide && !stem.consume_back("_B32"))) return;
  const bool saves_exec = stem.consume_back("_SAVEEXEC");
  const bool reads_exec = saves_exec || stem.consume_back("_WREXEC");
  const unsigned truth_table = llvm::StringSwitch<unsigned>(stem)
                                   .Case("MOV", kA)
                                   .Case("NOT", ~kA)
                                   .Case("AND", kA & kB)
                                   .Case("OR", kA | kB)
                                   .Case("XOR", kA ^ kB)
                                   .Case("NAND", ~(kA & kB))
                                   .Case("NOR", ~(kA | kB))
                                   .Case("XNOR", ~(kA ^ kB))
                                   .Case("ANDN1", ~kA & kB)
                                   .Case("ANDN2", kA & ~kB)
                                   .Case("ORN1", ~kA | kB)
                                   .Case("ORN2", kA | ~kB)
                                   .Default(0);
  const auto [a, b] = decoded.sources;
  const bool is_binary = !reads_exec && stem != "MOV" && stem != "NOT";
  if (truth_table == 0 || (is_binary && !a.is_register && !b.is_register)) return;
  const auto describe_source = [&](DecodedInstruction::Source source) -> uint8_t {
    if (source.is_register)
      return source.value + (is_wide ? 1 : 0) <= unit::kExec + 1 ? source.value
                                                                 : MaskOperation::kUnknown;
    // How a 64-bit operation extends a literal depends on the GPU.
    const auto value = static_cast<int32_t>(source.value);
    if (is_wide && (decoded.size != 4 || value < -16 || value > 64)) return MaskOperation::kUnknown;
    decoded.instruction.immediate = value;
    return MaskOperation::kImmediate;
  };
  operation = {.saves_exec = saves_exec,
               .first = describe_source(a),
               .second = is_binary ? describe_source(b) : static_cast<uint8_t>(unit::kExec)};
  operation.word_count = is_wide ? 2 : 1;
  operation.truth_table = truth_table & 15;
}

}  // namespace

Decoder& Decoder::getThreadInstance(const Target& target, const Modes& modes) {
  thread_local std::map<std::pair<const Target*, bool>, std::unique_ptr<Decoder>> decoders;
  size_t cached_count = 0;
  for (const auto& [key, decoder] : decoders) cached_count += decoder->decoded_.size();
  if (cached_count > kMaxCachedInstructions) decoders.clear();
  std::unique_ptr<Decoder>& decoder = decoders[{&target, modes.wave32}];
  if (!decoder) decoder = std::make_unique<Decoder>(target, modes);
  return *decoder;
}

Decoder::Decoder(const Target& target, const Modes& modes)
    : subtarget_(getSubtarget(target, getDisassemblerFeatures(target, modes))),
      context_(getMcTables().triple, getMcTables().asm_info.get(), getMcTables().registers.get(),
               &subtarget_),
      scratch_function_{.family = target.family, .modes = modes} {
  if (canDisassemble(*target.family)) {
    disassembler_.reset(getMcTables().target->createMCDisassembler(subtarget_, context_));
  }
}

const DecodedInstruction* Decoder::decodeInstruction(const Section& section, uint32_t offset) {
  if (!disassembler_) return decodeUncached(section, offset);
  const llvm::ArrayRef<uint8_t> bytes = section.bytes.drop_front(offset);
  if (bytes.size() < 4) return nullptr;
  if (const DecodedInstruction* cached = one_word_cache_.lookup(read32le(bytes.data())))
    return cached;
  // DenseMap reserves the two highest keys.
  const bool has_two_word_key = bytes.size() >= 8 && read64le(bytes.data()) < ~uint64_t{1};
  if (const DecodedInstruction* cached =
          has_two_word_key ? two_word_cache_.lookup(read64le(bytes.data())) : nullptr)
    return cached;
  for (size_t size = 12;
       size <= std::min(kMaxInstructionSize, bytes.size()) && !multiword_cache_.empty();
       size += 4) {
    if (const DecodedInstruction* cached =
            multiword_cache_.lookup(llvm::toStringRef(bytes.take_front(size))))
      return cached;
  }
  const DecodedInstruction* decoded = decodeUncached(section, offset);
  if (decoded == nullptr) return nullptr;
  if (decoded->size == 4) one_word_cache_[read32le(bytes.data())] = decoded;
  if (decoded->size == 8 && has_two_word_key) two_word_cache_[read64le(bytes.data())] = decoded;
  if (decoded->size > 8)
    multiword_cache_[llvm::toStringRef(bytes.take_front(decoded->size))] = decoded;
  return decoded;
}

uint64_t Decoder::disassembleInstruction(const Section& section, uint32_t offset,
                                         llvm::MCInst& instruction) const {
  if (!disassembler_) {
    const auto parsed = section.parsed_instructions.find(offset);
    if (parsed == section.parsed_instructions.end()) return 0;
    instruction = parsed->second;
    return instruction.getFlags();
  }
  const llvm::ArrayRef<uint8_t> bytes = section.bytes.drop_front(offset);
  uint64_t size = 0;
  auto status = llvm::MCDisassembler::Fail;
  // The disassembler crashes on some invalid encodings, such as one whose literal is missing.
  runWithCrashRecovery([&] {
    status = disassembler_->getInstruction(instruction, size, bytes, offset, llvm::nulls());
  });
  if (status == llvm::MCDisassembler::Fail) return 0;
  return size == 8 && hasReservedSelector(instruction, read32le(&bytes[4])) ? 0 : size;
}

const DecodedInstruction* Decoder::decodeUncached(const Section& section, uint32_t offset) {
  llvm::MCInst source;
  const uint64_t size = disassembleInstruction(section, offset, source);
  // The disassembler returns an invalid MCOperand for an operand that the instruction disallows.
  if (size == 0 || !llvm::all_of(source, std::mem_fn(&llvm::MCOperand::isValid))) return nullptr;
  scratch_function_.instructions.clear();
  scratch_function_.registers.clear();
  scratch_function_.unchecked_reason.clear();
  DecodedInstruction& decoded = decoded_.emplace_back();
  decoded.instruction =
      liftInstruction(scratch_function_, source.getOpcode(), source.getOperands());
  decoded.registers.assign(scratch_function_.registers.begin(), scratch_function_.registers.end());
  dropUnreturnedResult(*scratch_function_.family, source, decoded);
  decoded.size = size;
  decoded.has_rule = scratch_function_.unchecked_reason.empty();
  const OpcodeInfo& opcode_info = getOpcodeInfo(source.getOpcode());
  decoded.control_flow = getControlFlow(opcode_info);
  if (opcode_info.kind == Kind::Salu)
    decoded.scalar_operation = getScalarOperation(opcode_info.stem);
  if (decoded.control_flow != ControlFlow::FallThrough || opcode_info.kind == Kind::Salu)
    readScalarOperands(source, section.bytes.data() + offset, decoded);
  if (opcode_info.kind == Kind::Salu) describeScalar(opcode_info.stem, decoded);
  describeMaskOperation(opcode_info.stem, scratch_function_.modes.wave32, decoded);
  decoded.indexing = getIndexing(opcode_info.stem);
  return &decoded;
}

bool Decoder::isPadding(const Section& section, uint32_t offset) {
  if (llvm::all_of(section.bytes.drop_front(offset).take_front(4),
                   [](uint8_t b) { return b == 0; }))
    return true;
  const DecodedInstruction* decoded = decodeInstruction(section, offset);
  // Without a disassembler, all bytes between the parsed instructions are padding.
  if (decoded == nullptr)
    return !disassembler_ && section.findOrigin(offset) != nullptr &&
           section.findOrigin(offset)->offset != offset;
  return decoded->instruction.kind == Kind::Nop || decoded->control_flow == ControlFlow::Terminate;
}

std::string Decoder::printInstruction(const Section& section, uint32_t offset) {
  llvm::MCInst instruction;
  if (disassembleInstruction(section, offset, instruction) == 0) return "";
  const std::unique_ptr<llvm::MCInstPrinter> printer(getMcTables().target->createMCInstPrinter(
      getMcTables().triple, 0, *getMcTables().asm_info, *getMcTables().instructions,
      *getMcTables().registers));
  std::string text;
  llvm::raw_string_ostream out(text);
  runWithCrashRecovery([&] { printer->printInst(&instruction, offset, "", subtarget_, out); });
  return llvm::StringRef(text).trim().str();
}

}  // namespace waitfuzz
