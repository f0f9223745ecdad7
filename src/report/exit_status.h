// The exit status of each command.
#pragma once

#include <cstdint>

#include "src/report/report.h"

namespace waitfuzz {

enum class ExitStatus : uint8_t { Clean = 0, Failing = 1, BadInput = 2, Unchecked = 3 };

// Returns the status with the higher priority: BadInput, then Failing, Unchecked and Clean.
ExitStatus combineExitStatuses(ExitStatus a, ExitStatus b);

ExitStatus computeExitStatus(const Report& report, bool strict);

}  // namespace waitfuzz
