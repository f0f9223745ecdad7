#include "src/generate/input.h"

#include <algorithm>

namespace waitfuzz {

CompileOptions Input::getMachineOptions() const {
  const Family& family = getFamilies()[getByte(0) % getFamilies().size()];
  const std::span<const Target> family_targets = getFamilyTargets(family);
  CompileOptions options{.target = &family_targets[getByte(1) % 16 % family_targets.size()]};
  if (family.hasAllFeatures(kWave32 | kWave64)) {
    constexpr const char* kModes[] = {"", "+wavefrontsize64", "+cumode",
                                      "+wavefrontsize64,+cumode"};
    options.features = kModes[getByte(2) % 4];
  }
  return options;
}

CompileOptions Input::getMlirOptions() const {
  CompileOptions options = getMachineOptions();
  if (options.target->isGeneric()) options.target = &getFamilyTargets(options.getFamily()).front();
  constexpr unsigned kOptLevels[] = {2, 2, 2, 2, 3, 3, 1, 0};
  options.canonicalize = (getByte(2) & 4) != 0;
  options.global_isel = (getByte(2) & 24) == 24;
  options.opt_level = kOptLevels[getByte(2) >> 5];
  return options;
}

size_t Input::getRecordCount(size_t limit) const {
  return std::min(limit, (std::max(bytes_.size(), kHeaderSize) - kHeaderSize) / kRecordSize);
}

std::vector<uint8_t> replaceTarget(Bytes bytes, const Target& target) {
  std::vector<uint8_t> copy(bytes.begin(), bytes.end());
  copy.resize(std::max(copy.size(), Input::kHeaderSize));
  copy[0] = target.family - getFamilies().data();
  copy[1] = (copy[1] & 0xf0) | (&target - getFamilyTargets(*target.family).data());
  return copy;
}

}  // namespace waitfuzz
