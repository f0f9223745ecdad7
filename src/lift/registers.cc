#include "src/lift/registers.h"

#include <optional>
#include <vector>

#include "llvm/ADT/StringRef.h"

#include "src/lift/mc.h"

namespace waitfuzz {
namespace {

struct RegisterFile {
  const char* name;
  RegisterUnit first;
  uint8_t count;
};

// Tuples are named after their members: VGPR2_VGPR3.
constexpr RegisterFile kNumberedRegisterFiles[] = {
    {"VGPR", unit::kVgpr}, {"AGPR", unit::kAgpr}, {"SGPR", unit::kSgpr}, {"TTMP", unit::kTtmp}};

// A pair's halves end in _LO and _HI.
constexpr RegisterFile kSpecialRegisters[] = {{"VCC", unit::kVcc, 2},
                                              {"SRC_VCCZ", unit::kVcc, 2},
                                              {"EXEC", unit::kExec, 2},
                                              {"SRC_EXECZ", unit::kExec, 2},
                                              {"FLAT_SCR", unit::kFlatScratch, 2},
                                              {"XNACK_MASK", unit::kXnackMask, 2},
                                              {"M0", unit::kM0, 1},
                                              {"SCC", unit::kScc, 1},
                                              {"SRC_SCC", unit::kScc, 1}};

RegisterRange parseRegisterName(llvm::StringRef name) {
  for (const RegisterFile& file : kNumberedRegisterFiles) {
    llvm::StringRef rest = name;
    unsigned register_index = 0;
    if (!rest.consume_front(file.name) || rest.consumeInteger(10, register_index)) continue;
    RegisterRange registers{static_cast<RegisterUnit>(file.first + register_index),
                            static_cast<uint8_t>(name.count(file.name))};
    if (rest == "_LO16") registers.halves = kLowHalf;
    if (rest == "_HI16") registers.halves = kHighHalf;
    return registers;
  }
  for (const RegisterFile& file : kSpecialRegisters) {
    if (!name.consume_front(file.name)) continue;
    if (file.count == 2 && name.starts_with("_LO")) return {file.first, 1};
    if (file.count == 2 && name.starts_with("_HI"))
      return {static_cast<RegisterUnit>(file.first + 1), 1};
    return {file.first, file.count};
  }
  return {};
}

}  // namespace

RegisterRange getRegisterRange(llvm::MCRegister reg) {
  thread_local std::vector<std::optional<RegisterRange>> cache(
      getMcTables().registers->getNumRegs());
  std::optional<RegisterRange>& register_range = cache[reg.id()];
  if (!register_range) register_range = parseRegisterName(getMcTables().registers->getName(reg));
  return *register_range;
}

}  // namespace waitfuzz
