// Makes std::format print LLVM's strings as text. Without this header it treats them as ranges, and
// prints ['a', 'b'] with no warning, so each file that uses both LLVM and std::format includes it.
#pragma once

#include <format>
#include <string_view>

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringRef.h"

template <unsigned InlineSize>
// NOLINTNEXTLINE(bugprone-std-namespace-modification): SmallString is a program-defined type.
struct std::formatter<llvm::SmallString<InlineSize>> : std::formatter<std::string_view> {
  auto format(const llvm::SmallString<InlineSize>& text, auto& context) const {
    return std::formatter<std::string_view>::format(text.str(), context);
  }
};

template <>
struct std::formatter<llvm::StringRef> : std::formatter<std::string_view> {};

template <>
struct std::formatter<llvm::StringLiteral> : std::formatter<std::string_view> {};
