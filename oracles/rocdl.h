// The ROCDL operations that each lower to one wait instruction.
#pragma once

#include <string_view>

namespace waitfuzz {

struct RocdlWait {
  std::string_view name;
  std::string_view mnemonic;
};

inline constexpr RocdlWait kRocdlWaits[] = {
    {"rocdl.s.wait.loadcnt", "s_wait_loadcnt"},
    {"rocdl.s.wait.storecnt", "s_wait_storecnt"},
    {"rocdl.s.wait.dscnt", "s_wait_dscnt"},
    {"rocdl.s.wait.expcnt", "s_wait_expcnt"},
    {"rocdl.s.wait.asynccnt", "s_wait_asynccnt"},
    {"rocdl.s.wait.tensorcnt", "s_wait_tensorcnt"},
    {"rocdl.s.waitcnt", "s_waitcnt"},
};

}  // namespace waitfuzz
