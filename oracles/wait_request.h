// The semantics of amdgpu.memory_counter_wait on each target (MLIR-MEAN).
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "oracles/target.h"
#include "oracles/wait.h"

namespace waitfuzz {

enum class WaitOperand : uint8_t { Load, Store, Ds, Exp, Tensor };

inline constexpr auto kWaitOperandNames =
    std::to_array<std::string_view>({"load", "store", "ds", "exp", "tensor"});
inline constexpr auto kWaitOperands = kEnumValues<WaitOperand, kWaitOperandNames.size()>;

constexpr std::string_view getName(WaitOperand operand) {
  return kWaitOperandNames[toIndex(operand)];
}

// The operands of one amdgpu.memory_counter_wait.
struct WaitRequest {
  std::array<std::optional<int32_t>, kWaitOperands.size()> values;

  const std::optional<int32_t>& operator[](WaitOperand operand) const {
    return values[toIndex(operand)];
  }
  std::optional<int32_t>& operator[](WaitOperand operand) { return values[toIndex(operand)]; }
  bool operator==(const WaitRequest&) const = default;
};

// Returns the counter that the operations of `operand` increment, or std::nullopt if `family` has
// no such operations.
std::optional<Counter> getCounter(const Family& family, WaitOperand operand);

// Returns the wait that bounds each kind of operation in `request` by its own value. A negative
// value is read as unsigned, so it has no effect, like any value at or above the counter's limit.
Wait computeRequestedWait(const Family& family, const WaitRequest& request);

// Returns the wait that the lowering is intended to emit. It differs from computeRequestedWait()
// only if loads and stores share a counter and `request` has both: the bound is then their sum.
Wait computeSummedWait(const Family& family, const WaitRequest& request);

// Returns text such as "load(0) ds(3)", with the operands in `order`.
std::string toString(const WaitRequest& request,
                     const decltype(kWaitOperands)& order = kWaitOperands);

}  // namespace waitfuzz
