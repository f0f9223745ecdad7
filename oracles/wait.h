// Counters, and waits on them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <string_view>
#include <utility>

#if !defined(__clang__) && defined(__GNUC__) && __GNUC__ < 16
#error "waitfuzz needs GCC 16 or later, or clang. tools/bazel installs GCC 16."
#endif

namespace waitfuzz {

// The counters of all generations. A target has a subset: see Family::hasCounter.
enum class Counter : uint8_t {
  // clang-format off
  Vm, Vs, Exp, Lgkm,
  Load, Store, Sample, Bvh, Ds, Km, X, Async, Tensor,
  VaVdst, VaSdst, VaSsrc, HoldCnt, VmVsrc, VaVcc, SaSdst,
  // clang-format on
};

inline constexpr auto kCounterNames = std::to_array<std::string_view>(
    {"vmcnt",   "vscnt",   "expcnt",   "lgkmcnt", "loadcnt",  "storecnt",  "samplecnt",
     "bvhcnt",  "dscnt",   "kmcnt",    "xcnt",    "asynccnt", "tensorcnt", "va_vdst",
     "va_sdst", "va_ssrc", "hold_cnt", "vm_vsrc", "va_vcc",   "sa_sdst"});

template <typename Enum>
constexpr size_t toIndex(Enum value) {
  return static_cast<size_t>(std::to_underlying(value));
}

// The first `count` values of an enumeration.
template <typename Enum, size_t count>
inline constexpr auto kEnumValues = [] {
  std::array<Enum, count> values{};
  for (size_t i = 0; i < count; ++i) values[i] = static_cast<Enum>(i);
  return values;
}();

inline constexpr auto kCounters = kEnumValues<Counter, kCounterNames.size()>;

constexpr std::string_view getName(Counter counter) { return kCounterNames[toIndex(counter)]; }

// An upper bound on each counter (CNT-WAIT). The default waits for nothing.
class Wait {
 public:
  // The bound of a counter that is not waited for. It is greater than every valid bound.
  static constexpr unsigned kNone = 0xff;

  constexpr Wait() { bounds_.fill(kNone); }
  constexpr Wait(std::initializer_list<std::pair<Counter, uint64_t>> bounds) : Wait() {
    for (auto [counter, bound] : bounds) tightenBound(counter, bound);
  }

  constexpr unsigned operator[](Counter counter) const { return bounds_[toIndex(counter)]; }
  constexpr bool waitsOn(Counter counter) const { return (*this)[counter] != kNone; }
  bool empty() const {
    static constexpr Wait kEmpty;
    return std::memcmp(this, &kEmpty, sizeof(Wait)) == 0;
  }

  // Sets the bound of `counter` to the minimum of its current value and `bound`.
  constexpr void tightenBound(Counter counter, uint64_t bound) {
    bounds_[toIndex(counter)] = std::min<uint64_t>((*this)[counter], bound);
  }

  // Sets each bound to the minimum of both waits, so that this wait also implies `other`.
  constexpr Wait& combineWith(const Wait& other) {
    for (Counter counter : kCounters) tightenBound(counter, other[counter]);
    return *this;
  }

  constexpr bool operator==(const Wait&) const = default;

 private:
  std::array<uint8_t, kCounters.size()> bounds_{};
};

}  // namespace waitfuzz
