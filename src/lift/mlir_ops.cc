#include "src/lift/mlir_ops.h"

#include <algorithm>

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Operation.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "oracles/rocdl.h"

namespace waitfuzz {
namespace {

struct BarrierOperation {
  std::string_view name;
  Kind kind;
  bool is_named = false;
};

constexpr BarrierOperation kBarrierOperations[] = {
    {"amdgpu.lds_barrier", Kind::Barrier},
    {"rocdl.barrier", Kind::Barrier},
    {"rocdl.s.barrier", Kind::Barrier},
    {"rocdl.s.barrier.signal", Kind::BarrierSignal},
    {"rocdl.s.barrier.signal.isfirst", Kind::BarrierSignalIsFirst},
    {"rocdl.s.barrier.wait", Kind::BarrierWait},
    {"rocdl.s.barrier.leave", Kind::BarrierLeave},
    {"rocdl.s.get.barrier.state", Kind::BarrierState},
    {"rocdl.s.barrier.init", Kind::BarrierInit, true},
    {"rocdl.s.barrier.signal.var", Kind::BarrierSignal, true},
    {"rocdl.s.barrier.join", Kind::BarrierJoin, true},
    {"rocdl.s.wakeup.barrier", Kind::BarrierWakeup, true},
    {"rocdl.s.get.named.barrier.state", Kind::BarrierState, true}};

const RocdlWait* findWait(std::string_view name) {
  const auto* found = std::ranges::find(kRocdlWaits, name, &RocdlWait::name);
  return found == std::end(kRocdlWaits) ? nullptr : found;
}

std::optional<int32_t> getIntegerAttribute(mlir::Operation* op, llvm::StringRef name) {
  const auto value =
      llvm::dyn_cast_if_present<mlir::IntegerAttr>(op->getInherentAttr(name).value_or(nullptr));
  if (!value) return std::nullopt;
  return static_cast<int32_t>(value.getInt());
}

SourceOp liftOperation(mlir::Operation* op) {
  const auto location = op->getLoc()->findInstanceOf<mlir::FileLineColLoc>();
  SourceOp lifted{.role = SourceOp::Role::Other,
                  .name = op->getName().getStringRef(),
                  .line = location ? location.getLine() : 0};
  if (lifted.name == "amdgpu.memory_counter_wait") {
    lifted.role = SourceOp::Role::Request;
    for (WaitOperand operand : kWaitOperands)
      lifted.request[operand] = getIntegerAttribute(op, getName(operand));
    return lifted;
  }
  if (findWait(lifted.name) != nullptr) lifted.role = SourceOp::Role::Wait;
  if (lifted.name == "rocdl.s.sleep") lifted.role = SourceOp::Role::Marker;
  if (const llvm::ArrayRef<mlir::StringAttr> names = op->getName().getAttributeNames();
      names.size() == 1) {
    lifted.immediate = getIntegerAttribute(op, names[0]).value_or(0);
  }
  return lifted;
}

}  // namespace

std::vector<SourceOp> liftMlir(mlir::Operation* module) {
  std::vector<SourceOp> ops;
  llvm::DenseMap<mlir::Attribute, int32_t> barriers;
  module->walk([&](mlir::Operation* op) {
    if (op->getNumRegions() != 0) return;
    if (op->getNumResults() != 0 && mlir::isMemoryEffectFree(op)) return;
    SourceOp& lifted = ops.emplace_back(liftOperation(op));
    mlir::Operation* address =
        op->getNumOperands() == 1 ? op->getOperand(0).getDefiningOp() : nullptr;
    if (address != nullptr && llvm::StringRef(lifted.name).contains("barrier")) {
      lifted.barrier =
          barriers.try_emplace(address->getAttr("global_name"), barriers.size() + 1).first->second;
    }
  });
  return ops;
}

std::optional<WaitInstruction> getWaitInstruction(const Family& family, const SourceOp& op) {
  const WaitFormat* format = family.findFormat(findWait(op.name)->mnemonic);
  if (format == nullptr) return std::nullopt;
  return WaitInstruction{format, static_cast<uint16_t>(op.immediate)};
}

size_t getBarrierOperationIndex(std::string_view name) {
  return std::ranges::find(kBarrierOperations, name, &BarrierOperation::name) - kBarrierOperations;
}

std::vector<BarrierEvent> getBarrierEvents(const Family& family, const SourceOp& op) {
  const size_t index = getBarrierOperationIndex(op.name);
  if (index == std::size(kBarrierOperations)) return {};
  const auto [name, kind, is_named] = kBarrierOperations[index];
  if (kind == Kind::Barrier) return getWorkgroupBarrierEvents(family);
  if (kind == Kind::BarrierLeave) return {{kind}};
  if (!is_named) return {{kind, op.immediate}};
  const bool has_count = kind == Kind::BarrierInit || kind == Kind::BarrierSignal;
  return {{kind, op.barrier, static_cast<uint8_t>(has_count ? op.immediate : 0)}};
}

}  // namespace waitfuzz
