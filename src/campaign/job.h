// One job of a campaign.
#pragma once

#include "llvm/Support/Error.h"

#include "src/campaign/campaign.h"

namespace waitfuzz {

// Returns when the campaign's time limit expires or a stop is requested.
llvm::Error runJob(const Campaign& campaign, unsigned job_index);

}  // namespace waitfuzz
