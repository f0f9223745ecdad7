#include "oracles/hazard.h"

namespace waitfuzz {

std::string describeHazard(const Hazard& hazard) {
  if (!hazard.message.empty()) return std::string(hazard.message);
  switch (hazard.unit) {
    case unit::kAtReturn:
      return "the function returns with an operation pending";
    case unit::kScratch:
      return "scratch is freed while a store to it may be pending";
    case unit::kTranslated:
      return "this must not issue while an earlier access may be replayed";
    case unit::kGds:
      return "this must not issue while a GDS operation is pending";
    case unit::kVmem:
      return "GS_DONE is sent while a memory operation is pending";
    default:
      break;
  }
  if (hazard.is_indexed) {
    return "this names a register by m0 while " + getRegisterName(hazard.unit) +
           " is in use by a pending operation";
  }
  const std::string prefix =
      getRegisterName(hazard.unit) + (hazard.overwrites ? " is overwritten" : " is read");
  if (hazard.pending_access.pending_kind == PendingKind::Unknown)
    return prefix + " before the caller's loads have retired";
  if (hazard.pending_access.pending_kind == PendingKind::Source)
    return prefix + " while an operation may still read it";
  if (hazard.rule == Rule::HazD16) return prefix + " before the load to its other half has retired";
  return prefix + " before the operation that writes it has retired";
}

std::string describeProducer(const Function& function, const Hazard& hazard) {
  if (!hazard.message.empty()) return "after this";
  const std::string counter(
      getName(function.family->getCounter(hazard.pending_access.getPrimaryQueue())));
  if (hazard.producer == kCaller) return "the caller may have left one pending on " + counter;
  if (hazard.pending_access.producer_kind == Kind::Call)
    return "the callee may have left one pending on " + counter;
  return "still pending on " + counter;
}

}  // namespace waitfuzz
