// Target features, as llc's -mattr and the "target-features" attribute list them.
#pragma once

#include <functional>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>

namespace waitfuzz {

class FeatureSet {
 public:
  // Each list has the form "+a,-b". The last setting of a feature wins.
  FeatureSet(std::initializer_list<std::string_view> lists);

  // Both are false for a feature that no list names.
  bool isEnabled(std::string_view name) const { return hasSetting(name, true); }
  bool isDisabled(std::string_view name) const { return hasSetting(name, false); }

 private:
  bool hasSetting(std::string_view name, bool enabled) const;

  std::map<std::string, bool, std::less<>> settings_;
};

}  // namespace waitfuzz
