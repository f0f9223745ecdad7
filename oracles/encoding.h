// The reference encoder and decoder of wait instructions. It uses only the tables in target.cc.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "oracles/target.h"
#include "oracles/wait.h"

namespace waitfuzz {

struct WaitInstruction {
  const WaitFormat* format;
  uint16_t immediate;

  bool operator==(const WaitInstruction&) const = default;
};

// Returns `wait` without the bounds that have no effect: those on counters that `family` lacks, and
// those at or above the counter's limit (CNT-MAX).
Wait clampWait(const Family& family, const Wait& wait);

// Encodes the bounds of `wait` for which `format` has a field. A field without a bound is all ones,
// and bits outside the fields are zero.
WaitInstruction packWait(const WaitFormat& format, const Wait& wait);

// Returns the shortest instruction sequence that waits for exactly clampWait(family, wait).
std::vector<WaitInstruction> encodeWait(const Family& family, const Wait& wait);

// Returns the wait that `instruction` performs. Bits outside the fields are ignored (ENC-SPLIT).
Wait decodeWait(const Family& family, WaitInstruction instruction);

// The bits of the immediate that belong to a field.
uint16_t getFieldMask(const WaitFormat& format);

// Returns the assembly text. Named operands omit the counters that are not waited for.
std::string toAssembly(WaitInstruction instruction);
// Returns the instructions of encodeWait(), joined by "; ".
std::string toAssembly(const Family& family, const Wait& wait);
// Returns text such as "vmcnt(0) lgkmcnt(3)", or "no wait" if `wait` is empty.
std::string toString(const Wait& wait);

}  // namespace waitfuzz
