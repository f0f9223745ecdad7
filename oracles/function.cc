#include "oracles/function.h"

#include <algorithm>

namespace waitfuzz {

std::string getRegisterName(RegisterUnit unit) {
  struct RegisterFile {
    RegisterUnit first;
    std::string_view name;
    bool has_index;
  };
  static constexpr RegisterFile kRegisterFiles[] = {
      {unit::kAgpr, "a", true},
      {unit::kVgpr, "v", true},
      {unit::kScc, "scc", false},
      {unit::kXnackMask, "xnack_mask", false},
      {unit::kFlatScratch, "flat_scratch", false},
      {unit::kExec, "exec", false},
      {unit::kM0, "m0", false},
      {unit::kTtmp, "ttmp", true},
      {unit::kVcc, "vcc", false},
      {unit::kSgpr, "s", true},
  };
  const RegisterFile& file =
      *std::ranges::find_if(kRegisterFiles, [&](const RegisterFile& f) { return unit >= f.first; });
  return std::string(file.name) + (file.has_index ? std::to_string(unit - file.first) : "");
}

Modes computeModes(const Target& target, const FeatureSet& features) {
  const bool wave64 =
      features.isEnabled("wavefrontsize64") || features.isDisabled("wavefrontsize32");
  return {.wave32 = target.hasFeature(kWave32) && !(wave64 && target.hasFeature(kWave64)),
          .xnack = features.isEnabled("xnack"),
          .xnack_off = features.isDisabled("xnack"),
          .ecc = target.hasFeature(kEcc) && !features.isDisabled("sramecc"),
          .point_sampling = target.hasFeature(kPointSampling),
          // Without global_*, flat_* is the usual way to access global memory. Under tgsplit there
          // is no LDS.
          .flat_is_global = !target.hasFeature(kGlobal) || features.isEnabled("tgsplit")};
}

Modes computeModes(const Target& target, std::string_view features) {
  return computeModes(target, FeatureSet{features});
}

uint32_t Function::getBlockIndex(uint32_t instruction) const {
  return std::ranges::upper_bound(blocks, instruction, {}, &Block::end) - blocks.begin();
}

void Function::markUnchecked(uint32_t instruction, std::string_view reason) {
  if (!unchecked_reason.empty()) return;
  unchecked_reason = reason;
  unchecked_index = instruction;
}

}  // namespace waitfuzz
