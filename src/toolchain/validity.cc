#include "src/toolchain/validity.h"

#include <algorithm>
#include <format>

#include "llvm/IR/Constants.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

#include "oracles/barriers/event_order.h"
#include "src/support/format.h"

namespace waitfuzz {
namespace {

struct Requirement {
  llvm::StringLiteral prefix;  // Follows "llvm.amdgcn.". The first matching row applies.
  Feature feature;
  const char* description;
};

constexpr Requirement kRequirements[] = {
    {"s.barrier.signal.var", kNamedBarrier, "named barriers"},  // BAR-IDS
    {"s.barrier.init", kNamedBarrier, "named barriers"},
    {"s.barrier.join", kNamedBarrier, "named barriers"},
    {"s.barrier.leave", kNamedBarrier, "named barriers"},
    {"s.get.named.barrier.state", kNamedBarrier, "named barriers"},
    {"s.wakeup.barrier", kNamedBarrier, "named barriers"},
    {"s.barrier.", kSplitBarrier, "split barriers"},  // BAR-STATE
    {"s.get.barrier.state", kSplitBarrier, "split barriers"},
    {"s.cluster.barrier", kClusterBarrier, "cluster barrier"},  // BAR-CLUSTER
    {"ds.atomic.async.", kAsync, "async transfers"},            // ASY-CNT
    {"global.load.async.to.lds.", kAsync, "async transfers"},
    {"global.store.async.", kAsync, "async transfers"},
    {"cluster.load.", kAsync, "cluster loads"},
    {"tensor.", kAsync, "tensor transfers"},  // TEN-ORD
};

// Returns an empty string if `target` has every feature that the intrinsic `name` requires.
std::string findMissingFeature(llvm::StringRef name, const Target& target) {
  if (name.starts_with("s.wait") && name.ends_with("cnt")) {
    std::string mnemonic = name.str();
    std::ranges::replace(mnemonic, '.', '_');
    return target.family->findFormat(mnemonic) == nullptr ? mnemonic : "";
  }
  const auto* row = std::ranges::find_if(
      kRequirements, [&](const Requirement& r) { return name.starts_with(r.prefix); });
  return row != std::end(kRequirements) && !target.hasFeature(row->feature) ? row->description : "";
}

}  // namespace

std::optional<std::string> findInvalidUse(const llvm::Module& module, const Target& target) {
  for (const llvm::Function& function : module) {
    llvm::StringRef name = function.getName();
    if (!name.consume_front("llvm.amdgcn.") || function.use_empty()) continue;
    if (const std::string missing = findMissingFeature(name, target); !missing.empty())
      return std::format("uses {}, and {} has no {}", function.getName().str(), target.name,
                         missing);
    if (name != "s.barrier.init" && name != "s.barrier.signal.var") continue;
    for (const llvm::User* user : function.users()) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(user);
      const auto* count = call != nullptr && call->arg_size() > 1
                              ? llvm::dyn_cast<llvm::ConstantInt>(call->getArgOperand(1))
                              : nullptr;
      if (count != nullptr && count->getValue().ugt(kMaxMemberCount)) {
        return std::format("gives {} a member count of {}, and a workgroup has at most 32 waves",
                           function.getName().str(), count->getLimitedValue());
      }
    }
  }
  return std::nullopt;
}

}  // namespace waitfuzz
