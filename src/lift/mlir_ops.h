// Lifts an MLIR module to the list of its waits, barriers and other side effects.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "oracles/barriers/event_order.h"
#include "oracles/encoding.h"
#include "oracles/wait_request.h"

namespace mlir {
class Operation;
}  // namespace mlir

namespace waitfuzz {

struct SourceOp {
  enum class Role : uint8_t { Request, Wait, Marker, Other };

  Role role;
  std::string_view name;
  // The line in the source program. Rewrites preserve it, so it maps a lowered operation to its
  // source operation.
  uint32_t line;
  WaitRequest request;  // For Role::Request: amdgpu.memory_counter_wait.
  // The value of the only integer attribute of a ROCDL operation.
  int32_t immediate;
  // The named barrier that it uses, numbered from 1 in order of first appearance. Otherwise 0.
  int32_t barrier = 0;

  bool isWait() const { return role == Role::Request || role == Role::Wait; }
};

// Returns the operations in program order, omitting non-terminators that have no side effects.
std::vector<SourceOp> liftMlir(mlir::Operation* module);

// Requires Role::Wait. Returns std::nullopt if `family` has no such instruction.
std::optional<WaitInstruction> getWaitInstruction(const Family& family, const SourceOp& op);

// Returns the machine-level barrier events of `op`. Empty if `op` is not a barrier operation.
std::vector<BarrierEvent> getBarrierEvents(const Family& family, const SourceOp& op);

// Returns a distinct index for each MLIR barrier operation.
size_t getBarrierOperationIndex(std::string_view name);

}  // namespace waitfuzz
