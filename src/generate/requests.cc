#include "src/generate/requests.h"

#include <algorithm>
#include <limits>

namespace waitfuzz {
namespace {

constexpr int32_t kMax = std::numeric_limits<int32_t>::max();
constexpr int32_t kMin = std::numeric_limits<int32_t>::min();

// `kind` (three bits) selects the kind of value, and `byte` the value.
std::optional<int32_t> generateValue(unsigned kind, uint8_t byte, int32_t limit) {
  // The values at which a field, a byte, a 16-bit immediate and a 32-bit sum overflow.
  constexpr int32_t kOverflowBoundaries[] = {64,      128,     256,     1 << 14,
                                             1 << 15, 1 << 16, 1 << 30, kMax - 2};
  switch (kind) {
    case 0:
    case 1:
    case 2:
      return std::nullopt;
    case 3:
      return byte % 4;
    case 4:
    case 5:
      return byte % limit;
    case 6:
      if (byte < 96) return limit - 1 + byte % 2;
      return byte < 192 ? limit + byte - 95 : kOverflowBoundaries[byte % 8] - 1 + byte / 8 % 4;
    default:
      if (byte < 128) return byte % 8;
      return byte < 224 ? 127 - byte : (byte % 2 == 0 ? kMin : -kOverflowBoundaries[byte / 2 % 8]);
  }
}

}  // namespace

WaitRequest generateRequest(const Family& family, Input::Record record, bool allow_unsupported) {
  const unsigned value_kinds = record[1] | record[2] << 8;
  WaitRequest request;
  for (WaitOperand operand : kWaitOperands) {
    const std::optional<Counter> counter = getCounter(family, operand);
    if (!counter && !allow_unsupported) continue;
    const size_t i = toIndex(operand);
    request[operand] =
        generateValue(value_kinds >> (3 * i) & 7, record[3 + i],
                      counter ? static_cast<int32_t>(family.getLimit(*counter)) : 63);
  }
  return request;
}

std::vector<WaitRequest> generateRequests(const Input& input) {
  const Family& family = *input.getMlirOptions().target->family;
  std::vector<WaitRequest> requests(input.getRecordCount(kMaxRequests));
  for (size_t i = 0; i < requests.size(); ++i) {
    // Unsupported operands are rare: each needs a separate lowering run, and has few failure modes.
    requests[i] = generateRequest(family, input.getRecord(i), input.getRecord(i)[0] % 32 == 21);
  }
  return requests;
}

bool hasUnsupportedOperand(const Family& family, const WaitRequest& request) {
  return std::ranges::any_of(kWaitOperands, [&](WaitOperand operand) {
    return request[operand] && !getCounter(family, operand);
  });
}

}  // namespace waitfuzz
