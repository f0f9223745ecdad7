#include "src/fuzz_targets/fuzz_target.h"

#include <algorithm>
#include <ranges>
#include <vector>

namespace waitfuzz {

CheckResult FuzzTarget::checkCase(Bytes bytes, Harness& harness) const {
  const Input input(bytes);
  return harness.runCheck([&](Harness& current) {
    current.recordFeature(FeatureKind::Target,
                          input.getMachineOptions().target - getTargets().data());
    check_input != nullptr ? check_input(input, current)
                           : check_program(decode_input(input), current);
  });
}

CheckResult FuzzTarget::checkCase(const Program& program, Harness& harness) const {
  return harness.runCheck([&](Harness& current) { check_program(program, current); });
}

std::span<const FuzzTarget* const> getFuzzTargets() {
  static constexpr const FuzzTarget* kTargets[] = {&kCountersTarget, &kWaitOpsTarget,
                                                   &kBarriersTarget, &kPassTarget,
                                                   &kCodegenTarget,  &kScoreboardTarget};
  return kTargets;
}

std::span<const FuzzTarget* const> getDefaultTargets() {
  static const auto default_targets = getFuzzTargets() |
                                      std::views::filter([](const FuzzTarget* target) {
                                        return target->stage != CompilerStage::None;
                                      }) |
                                      std::ranges::to<std::vector>();
  return default_targets;
}

const FuzzTarget* findFuzzTarget(Language language) {
  const auto found = std::ranges::find(getDefaultTargets(), language, &FuzzTarget::language);
  return found == getDefaultTargets().end() ? nullptr : *found;
}

const FuzzTarget* findFuzzTarget(std::string_view name) {
  const auto found = std::ranges::find(getFuzzTargets(), name, &FuzzTarget::name);
  return found == getFuzzTargets().end() ? nullptr : *found;
}

}  // namespace waitfuzz
