#include "oracles/feature_set.h"

#include <ranges>

namespace waitfuzz {

FeatureSet::FeatureSet(std::initializer_list<std::string_view> lists) {
  for (const std::string_view list : lists) {
    for (const auto item : std::views::split(list, ',')) {
      std::string_view name(item);
      const bool enabled = !name.starts_with('-');
      if (name.starts_with('-') || name.starts_with('+')) name.remove_prefix(1);
      settings_[std::string(name)] = enabled;
    }
  }
}

bool FeatureSet::hasSetting(std::string_view name, bool enabled) const {
  const auto setting = settings_.find(name);
  return setting != settings_.end() && setting->second == enabled;
}

}  // namespace waitfuzz
