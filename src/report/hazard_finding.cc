#include "src/report/hazard_finding.h"

#include "oracles/encoding.h"

namespace waitfuzz {

HazardSummary summarizeHazards(const Function& function, std::span<const Hazard* const> hazards,
                               uint32_t Instruction::* position) {
  const auto get_position = [&](uint32_t index) {
    return function.instructions[index == kCaller ? 0 : index].*position;
  };
  const Hazard& first = *hazards.front();
  HazardSummary summary{first.rule, first.dispute, get_position(first.consumer),
                        describeHazard(first)};
  Wait needed;
  for (const Hazard* hazard : hazards) {
    needed.combineWith(hazard->needed);
    if (hazard->producer == hazard->consumer && !hazard->message.empty()) continue;
    summary.producers.emplace_back(get_position(hazard->producer),
                                   describeProducer(function, *hazard));
  }
  summary.needed = toAssembly(*function.family, needed);
  if (!first.suggested_fix.empty())
    summary.needed.append(needed.empty() ? "" : "; ").append(first.suggested_fix);
  return summary;
}

Finding makeFinding(const HazardSummary& summary, Locator locator) {
  Finding finding{.rule = summary.rule,
                  .dispute = summary.dispute,
                  .violation = locator(summary.position, summary.message),
                  .needed = summary.needed};
  for (const auto& [position, message] : summary.producers)
    finding.notes.push_back(locator(position, message));
  return finding;
}

}  // namespace waitfuzz
