#include "src/lift/mc.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/TargetParser.h"

namespace llvm::AMDGPU::DepCtr {
int getDefaultDepCtrEncoding(const MCSubtargetInfo&);
}  // namespace llvm::AMDGPU::DepCtr

namespace waitfuzz {

const McTables& getMcTables() {
  static const McTables instance = [] {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmParser();
    LLVMInitializeAMDGPUDisassembler();
    McTables tables;
    std::string error;
    tables.target = llvm::TargetRegistry::lookupTarget(tables.triple, error);
    tables.instructions.reset(tables.target->createMCInstrInfo());
    tables.registers.reset(tables.target->createMCRegInfo(tables.triple));
    tables.asm_info.reset(
        tables.target->createMCAsmInfo(*tables.registers, tables.triple, tables.options));
    // LLVM caches the first result for the whole process. If that were gfx10.1's, every later
    // target would get hold_cnt(0).
    const Target& target = *std::ranges::find_if(getTargets(), [](const Target& other) {
      return other.family->hasCounter(Counter::HoldCnt);
    });
    llvm::AMDGPU::DepCtr::getDefaultDepCtrEncoding(*std::unique_ptr<llvm::MCSubtargetInfo>(
        tables.target->createMCSubtargetInfo(tables.triple, target.name, "")));
    return tables;
  }();
  return instance;
}

const llvm::MCSubtargetInfo& getSubtarget(const Target& target, llvm::StringRef features) {
  static std::mutex mutex;
  static std::map<std::pair<const Target*, std::string>, std::unique_ptr<llvm::MCSubtargetInfo>>
      subtargets;
  const std::scoped_lock lock(mutex);
  std::unique_ptr<llvm::MCSubtargetInfo>& subtarget = subtargets[{&target, features.str()}];
  if (!subtarget) {
    subtarget.reset(
        getMcTables().target->createMCSubtargetInfo(getMcTables().triple, target.name, features));
  }
  return *subtarget;
}

const Target* findGpu(llvm::StringRef name) {
  const std::string lowercase_name = name.trim().lower();
  if (const Target* target = findTarget(lowercase_name)) return target;
  return findTarget(llvm::AMDGPU::getArchNameAMDGCN(llvm::AMDGPU::parseArchAMDGCN(lowercase_name)));
}

}  // namespace waitfuzz
