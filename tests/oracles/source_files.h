// Reads the project's own files, for the tests of its conventions.
#pragma once

#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <string>

namespace waitfuzz {

inline std::string readProjectFile(const std::filesystem::path& path) {
  std::ifstream file(path);
  return {std::istreambuf_iterator<char>(file), {}};
}

// The text of each file under oracles/ and src/, by path.
inline std::map<std::string, std::string> readProductSources() {
  std::map<std::string, std::string> sources;
  for (const char* directory : {"oracles", "src"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(directory)) {
      if (entry.is_regular_file()) sources[entry.path()] = readProjectFile(entry.path());
    }
  }
  return sources;
}

}  // namespace waitfuzz
