#include "src/toolchain/backend_packing.h"

#include <algorithm>
#include <array>

#include "llvm/TargetParser/TargetParser.h"

#include "src/lift/mc.h"

// These are declared in a header that LLVM does not install. The linker checks their parameter
// types, and backend_encoding_test.cc checks the layout of Waitcnt.
// NOLINTBEGIN(readability-identifier-naming,readability-named-parameter)
namespace llvm::AMDGPU {

struct Waitcnt {
  unsigned load, exp, ds, store;
  std::array<unsigned, 6> others;
};

unsigned encodeWaitcnt(const IsaVersion&, unsigned vm, unsigned exp, unsigned lgkm);
void decodeWaitcnt(const IsaVersion&, unsigned, unsigned& vm, unsigned& exp, unsigned& lgkm);
unsigned encodeLoadcntDscnt(const IsaVersion&, const Waitcnt&);
unsigned encodeStorecntDscnt(const IsaVersion&, const Waitcnt&);
Waitcnt decodeLoadcntDscnt(const IsaVersion&, unsigned);
Waitcnt decodeStorecntDscnt(const IsaVersion&, unsigned);

using Mask = unsigned(const IsaVersion&);
Mask getVmcntBitMask, getExpcntBitMask, getLgkmcntBitMask, getLoadcntBitMask, getStorecntBitMask,
    getSamplecntBitMask, getBvhcntBitMask, getDscntBitMask, getKmcntBitMask, getXcntBitMask;

namespace DepCtr {
using Encode = unsigned(unsigned encoded, unsigned value);
using Decode = unsigned(unsigned encoded);
Encode encodeFieldVaVdst, encodeFieldVaSdst, encodeFieldVaSsrc, encodeFieldHoldCnt,
    encodeFieldVmVsrc, encodeFieldVaVcc, encodeFieldSaSdst;
Decode decodeFieldVaVdst, decodeFieldVaSdst, decodeFieldVaSsrc, decodeFieldHoldCnt,
    decodeFieldVmVsrc, decodeFieldVaVcc, decodeFieldSaSdst;
int getDefaultDepCtrEncoding(const MCSubtargetInfo&);
}  // namespace DepCtr

}  // namespace llvm::AMDGPU
// NOLINTEND(readability-identifier-naming,readability-named-parameter)

namespace waitfuzz {
namespace {

namespace amdgpu = llvm::AMDGPU;
namespace depctr = llvm::AMDGPU::DepCtr;
using enum Counter;

struct DepctrField {
  Counter counter;
  depctr::Encode* encode;
  depctr::Decode* decode;
};

constexpr DepctrField kDepctrFields[] = {
    {VaVdst, depctr::encodeFieldVaVdst, depctr::decodeFieldVaVdst},
    {VaSdst, depctr::encodeFieldVaSdst, depctr::decodeFieldVaSdst},
    {VaSsrc, depctr::encodeFieldVaSsrc, depctr::decodeFieldVaSsrc},
    {HoldCnt, depctr::encodeFieldHoldCnt, depctr::decodeFieldHoldCnt},
    {VmVsrc, depctr::encodeFieldVmVsrc, depctr::decodeFieldVmVsrc},
    {VaVcc, depctr::encodeFieldVaVcc, depctr::decodeFieldVaVcc},
    {SaSdst, depctr::encodeFieldSaSdst, depctr::decodeFieldSaSdst},
};

constexpr std::pair<Counter, amdgpu::Mask*> kMasks[] = {
    {Vm, amdgpu::getVmcntBitMask},         {Vs, amdgpu::getStorecntBitMask},
    {Exp, amdgpu::getExpcntBitMask},       {Lgkm, amdgpu::getLgkmcntBitMask},
    {Load, amdgpu::getLoadcntBitMask},     {Store, amdgpu::getStorecntBitMask},
    {Sample, amdgpu::getSamplecntBitMask}, {Bvh, amdgpu::getBvhcntBitMask},
    {Ds, amdgpu::getDscntBitMask},         {Km, amdgpu::getKmcntBitMask},
    {X, amdgpu::getXcntBitMask},
};

}  // namespace

std::optional<uint16_t> encodeWithBackend(const Target& target, const WaitFormat& format,
                                          const Wait& wait) {
  if (format.fields.size() < 2) return std::nullopt;
  const amdgpu::IsaVersion isa = amdgpu::getIsaVersion(target.name);
  // The backend represents "no wait" as ~0, and these functions truncate it to the field width.
  const auto get_bound = [&](Counter counter) {
    return wait.waitsOn(counter) ? wait[counter] : ~0U;
  };
  if (format.syntax == WaitFormat::Syntax::Named) {
    return amdgpu::encodeWaitcnt(isa, get_bound(Vm), get_bound(Exp), get_bound(Lgkm));
  }
  if (format.syntax == WaitFormat::Syntax::Depctr) {
    unsigned encoded = depctr::getDefaultDepCtrEncoding(getSubtarget(target, ""));
    for (const DepctrField& field : kDepctrFields) {
      if (wait.waitsOn(field.counter)) encoded = field.encode(encoded, wait[field.counter]);
    }
    return encoded;
  }
  const amdgpu::Waitcnt counts{
      .load = get_bound(Load), .ds = get_bound(Ds), .store = get_bound(Store)};
  return format.fields[0].counter == Load ? amdgpu::encodeLoadcntDscnt(isa, counts)
                                          : amdgpu::encodeStorecntDscnt(isa, counts);
}

std::optional<Wait> decodeWithBackend(const Target& target, WaitInstruction instruction) {
  const auto [format, immediate] = instruction;
  if (format->fields.size() < 2) return std::nullopt;
  const amdgpu::IsaVersion isa = amdgpu::getIsaVersion(target.name);
  Wait wait;
  if (format->syntax == WaitFormat::Syntax::Named) {
    unsigned vm = 0;
    unsigned exp = 0;
    unsigned lgkm = 0;
    amdgpu::decodeWaitcnt(isa, immediate, vm, exp, lgkm);
    wait = {{Vm, vm}, {Exp, exp}, {Lgkm, lgkm}};
  } else if (format->syntax == WaitFormat::Syntax::Depctr) {
    for (const DepctrField& field : kDepctrFields) {
      wait.tightenBound(field.counter, field.decode(immediate));
    }
  } else {
    const amdgpu::Waitcnt counts = format->fields[0].counter == Load
                                       ? amdgpu::decodeLoadcntDscnt(isa, immediate)
                                       : amdgpu::decodeStorecntDscnt(isa, immediate);
    wait = {{Load, counts.load}, {Store, counts.store}, {Ds, counts.ds}};
  }
  return clampWait(*target.family, wait);
}

std::optional<unsigned> getBackendLimit(const Target& target, Counter counter) {
  for (const auto& [mask_counter, get_mask] : kMasks) {
    if (mask_counter == counter) return get_mask(amdgpu::getIsaVersion(target.name));
  }
  return std::nullopt;
}

}  // namespace waitfuzz
