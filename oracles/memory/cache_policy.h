// The cache-policy bits that an atomic or a volatile access to global memory requires (MM-SCOPE).
#pragma once

#include <cstdint>
#include <string>

#include "oracles/memory/memory_model.h"

namespace waitfuzz {

// The bits of the cache-policy operand, as LLVM numbers them (ENC-CPOL).
namespace cache_bits {

inline constexpr int32_t kGlc = 1;
inline constexpr int32_t kDlc = 4;
inline constexpr int32_t kSc0 = 1;
inline constexpr int32_t kSc1 = 16;
inline constexpr int32_t kScopeSe = 8;
inline constexpr int32_t kScopeDevice = 16;
inline constexpr int32_t kScopeSystem = 24;

}  // namespace cache_bits

enum class AccessType : uint8_t { Load, Store, ReadModifyWrite };

// Each returns the weakest sufficient bits, which may be 0.
int32_t getAtomicCachePolicy(const Family& family, AccessType type, Scope scope,
                             WorkgroupMode workgroup_mode);
// `type` is a load or a store.
int32_t getVolatileCachePolicy(const Family& family, AccessType type);

// Whether the bits `actual` are at least as strong as `required`.
bool satisfiesCachePolicy(const Family& family, int32_t actual, int32_t required);

// The assembly modifiers for `bits`, as in "sc0 sc1".
std::string formatCachePolicy(const Family& family, int32_t bits);

}  // namespace waitfuzz
