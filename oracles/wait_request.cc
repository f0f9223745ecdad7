#include "oracles/wait_request.h"

#include <format>

#include "oracles/encoding.h"

namespace waitfuzz {

std::optional<Counter> getCounter(const Family& family, WaitOperand operand) {
  const auto find_counter = [&](Kind kind) {
    std::optional<Counter> counter;
    forEachQueue(family.getQueuesForKind(kind),
                 [&](Queue queue) { counter = family.getCounter(queue); });
    return counter;
  };
  switch (operand) {
    case WaitOperand::Load:
      return find_counter(Kind::VmemLoad);
    case WaitOperand::Store:
      return find_counter(Kind::VmemStore);
    case WaitOperand::Ds:
      return find_counter(Kind::Lds);
    case WaitOperand::Tensor:
      return find_counter(Kind::Tensor);
    case WaitOperand::Exp:
      break;
  }
  return family.hasCounter(Counter::Exp) ? std::optional(Counter::Exp) : std::nullopt;
}

Wait computeRequestedWait(const Family& family, const WaitRequest& request) {
  Wait wait;
  for (WaitOperand operand : kWaitOperands) {
    const std::optional<int32_t> value = request[operand];
    const std::optional<Counter> counter = getCounter(family, operand);
    if (value && counter) wait.tightenBound(*counter, static_cast<uint32_t>(*value));
  }
  return clampWait(family, wait);
}

Wait computeSummedWait(const Family& family, const WaitRequest& request) {
  const std::optional<int32_t> load = request[WaitOperand::Load];
  const std::optional<int32_t> store = request[WaitOperand::Store];
  const std::optional<Counter> counter = getCounter(family, WaitOperand::Load);
  if (!load || !store || !counter || counter != getCounter(family, WaitOperand::Store)) {
    return computeRequestedWait(family, request);
  }
  WaitRequest other_operands = request;
  other_operands[WaitOperand::Load] = other_operands[WaitOperand::Store] = std::nullopt;
  const uint64_t sum = uint64_t{static_cast<uint32_t>(*load)} + static_cast<uint32_t>(*store);
  return clampWait(family,
                   computeRequestedWait(family, other_operands).combineWith({{*counter, sum}}));
}

std::string toString(const WaitRequest& request, const decltype(kWaitOperands)& order) {
  std::string text;
  for (WaitOperand operand : order) {
    if (const std::optional<int32_t> value = request[operand]) {
      text.append(text.empty() ? "" : " ").append(getName(operand));
      text += std::format("({})", *value);
    }
  }
  return text;
}

}  // namespace waitfuzz
