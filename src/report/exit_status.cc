#include "src/report/exit_status.h"

#include <algorithm>

namespace waitfuzz {

ExitStatus combineExitStatuses(ExitStatus a, ExitStatus b) {
  using enum ExitStatus;
  constexpr ExitStatus kByPriority[] = {BadInput, Failing, Unchecked, Clean};
  return *std::ranges::find_if(kByPriority,
                               [&](ExitStatus status) { return status == a || status == b; });
}

ExitStatus computeExitStatus(const Report& report, bool strict) {
  if (!report.errors.empty()) return ExitStatus::BadInput;
  if (std::ranges::any_of(report.findings, [&](const Finding& finding) {
        return isFailingLevel(finding.level, strict);
      }))
    return ExitStatus::Failing;
  return report.unchecked.empty() ? ExitStatus::Clean : ExitStatus::Unchecked;
}

}  // namespace waitfuzz
