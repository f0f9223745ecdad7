// Generates LLVM IR for the whole backend.
//
// Each access is in bounds, barriers and transfers are in uniform control flow, and alias scopes
// and TBAA tags are correct. As in any test of waits, accesses from different waves are assumed to
// be synchronized.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "src/generate/input.h"

namespace waitfuzz {

inline constexpr size_t kMaxIrRecords = 32;

// Returns whether the compiler accepts the sample program with the given options. The program uses
// `construct`, which some LLVM releases do not support, and which is generated only if the result
// is true. A `construct` that starts with a dash is a flag.
using SupportPredicate = std::function<bool(const CompileOptions&, const std::string& construct,
                                            const std::function<std::string()>& make_sample)>;

// Generates one function per input, named k0, k1 and so on. The first input selects the options.
Program generateIr(std::span<const Input> inputs, const SupportPredicate& is_supported);

}  // namespace waitfuzz
