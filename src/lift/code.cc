#include "src/lift/code.h"

#include <algorithm>
#include <tuple>

namespace waitfuzz {

void Section::sortByOffset() {
  std::ranges::sort(labels, [](const Label& a, const Label& b) {
    return std::tie(a.offset, b.kind, a.name) < std::tie(b.offset, a.kind, b.name);
  });
  function_starts.clear();
  // The first label at an offset also represents its aliases.
  for (Label* first = nullptr; Label& label : labels) {
    if (first != nullptr && first->offset == label.offset) {
      first->end = std::max(first->end, label.end);
      continue;
    }
    first = &label;
    if (label.startsFunction()) function_starts.push_back(label.offset);
  }
  std::ranges::sort(relocations);
  if (!std::ranges::is_sorted(origins, {}, &Origin::offset))
    std::ranges::sort(origins, {}, &Origin::offset);
}

bool Section::isRelocated(uint32_t offset, uint32_t size) const {
  const auto relocation = std::ranges::lower_bound(relocations, offset);
  return relocation != relocations.end() && *relocation < offset + size;
}

const Origin* Section::findOrigin(uint32_t offset) const {
  const auto next_origin = std::ranges::upper_bound(origins, offset, {}, &Origin::offset);
  return next_origin == origins.begin() ? nullptr : &next_origin[-1];
}

uint32_t Section::getNextFunctionOffset(uint32_t offset) const {
  const auto next = std::ranges::upper_bound(function_starts, offset);
  return next != function_starts.end() ? std::min<size_t>(*next, bytes.size()) : bytes.size();
}

const Label* Section::findLabel(uint32_t offset) const {
  const auto label = std::ranges::lower_bound(labels, offset, {}, &Label::offset);
  return label != labels.end() && label->offset == offset ? &*label : nullptr;
}

}  // namespace waitfuzz
