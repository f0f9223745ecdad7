// Programs for gfx942 with one size parameter each, to measure how time and memory scale.
#pragma once

#include <span>
#include <string>

namespace waitfuzz {

struct Workload {
  const char* name;
  // `.s` selects `check`, and `.ll` selects `verify`.
  const char* extension;
  unsigned size;
  std::string (*generate_text)(unsigned size);
  const char* llc_flag = nullptr;  // An additional llc flag, or null.
};

std::span<const Workload> getWorkloads();

}  // namespace waitfuzz
