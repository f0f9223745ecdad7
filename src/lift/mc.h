// LLVM's descriptions of the AMDGPU instructions and registers, initialized once per process.
#pragma once

#include <memory>
#include <string>

#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/TargetParser/Triple.h"

#include "oracles/target.h"

namespace waitfuzz {

inline constexpr const char* kTriple = "amdgcn-amd-amdhsa";

struct McTables {
  llvm::Triple triple{kTriple};
  llvm::MCTargetOptions options;
  const llvm::Target* target = nullptr;
  std::unique_ptr<const llvm::MCInstrInfo> instructions;
  std::unique_ptr<const llvm::MCRegisterInfo> registers;
  std::unique_ptr<const llvm::MCAsmInfo> asm_info;
};

const McTables& getMcTables();

const llvm::MCSubtargetInfo& getSubtarget(const Target& target, llvm::StringRef features);

// LLVM aborts if it is asked to disassemble gfx6 or gfx7.
inline bool canDisassemble(const Family& family) { return !family.hasAllFeatures(kLegacyEncoding); }

// `name` is case-insensitive, and may be an LLVM alias or a GPU that LLVM has removed. Returns null
// for an unknown name.
const Target* findGpu(llvm::StringRef name);

}  // namespace waitfuzz
