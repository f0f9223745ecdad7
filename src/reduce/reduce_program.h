// Reduces a program's text and its compile options.
#pragma once

#include <chrono>

#include "llvm/ADT/STLFunctionalExtras.h"

#include "src/program/language.h"
#include "src/program/program.h"

namespace waitfuzz {

// Applies each edit after which `still_reproduces` returns true, until no edit remains or `timeout`
// expires. If `keep_protocol` is true, neither half of a split barrier is removed.
Program reduceProgram(Language language, Program program, bool keep_protocol,
                      llvm::function_ref<bool(const Program&)> still_reproduces,
                      std::chrono::seconds timeout = std::chrono::minutes(1));

}  // namespace waitfuzz
