// Finds the files in a directory tree that may contain final machine code.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "llvm/Support/FileSystem/UniqueID.h"

namespace waitfuzz {

struct InputFile {
  std::string path;
  uint64_t size = 0;
  // If true, a binary without device code is not an error.
  bool is_from_directory = false;
};

struct DirectorySearch {
  // Adds each file once, regardless of how many links refer to it. Unreadable files are added too.
  void addDirectory(const std::string& directory);

  std::vector<InputFile> files;
  std::vector<std::string> errors;
  std::set<llvm::sys::fs::UniqueID> visited;
};

// Whether `path` has the extension of an object file, regardless of its contents.
bool hasObjectExtension(const std::string& path);

}  // namespace waitfuzz
