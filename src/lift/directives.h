// Rewrites assembly from any toolchain so that the linked assembler accepts it.
//
// Directives for the target, kernel descriptors, metadata and debug information change with each
// release, and only a few of them affect waits. They are overwritten with spaces, which preserves
// line numbers.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"

namespace waitfuzz {

// Replacement names for the target directives whose operands are needed. The assembler evaluates
// the operands, which may come from a macro. No name is longer than a directive that it replaces.
inline constexpr llvm::StringLiteral kKernelDirective = ".wf_kernel";
inline constexpr llvm::StringLiteral kWave32Directive = ".wf_wave32";
inline constexpr llvm::StringLiteral kOrderedDirective = ".wf_ordered";
inline constexpr llvm::StringLiteral kSplitDirective = ".wf_split";
inline constexpr llvm::StringLiteral kTargetDirective = ".wf_target";
// Replaces a directive that opens an unterminated metadata block.
inline constexpr llvm::StringLiteral kUnclosedDirective = ".wf_open";

struct DeclaredTarget {
  // For example "gfx90a:xnack+". Empty if the text declares no target.
  std::string id;
  // The ids in later target directives, which conditional assembly may select instead.
  std::vector<std::string> other_ids;
  bool wave64 = false;
};

DeclaredTarget blankDirectives(std::string& text);

// Splits "gfx90a:sramecc+:xnack-" into "gfx90a" and "+sramecc,-xnack". `id` may start with a
// triple.
std::pair<std::string, std::string> splitTargetId(llvm::StringRef id);

}  // namespace waitfuzz
