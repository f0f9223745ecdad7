#include "src/check/directory.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include "src/lift/container.h"
#include "src/lift/listing.h"
#include "src/program/language.h"
#include "src/support/files.h"

namespace waitfuzz {
namespace {

namespace fs = llvm::sys::fs;

bool hasExtension(const std::string& path, std::initializer_list<std::string_view> extensions) {
  return llvm::is_contained(extensions, llvm::sys::path::extension(path).lower());
}

bool hasCodeExtension(const std::string& path) {
  return hasObjectExtension(path) || findLanguage(path) == Language::Assembly;
}

bool hasCodeContents(const std::string& path, uint64_t size) {
  constexpr uint64_t kPrefixBytes = 16 << 10;
  const auto buffer = llvm::MemoryBuffer::getFileSlice(path, std::min(size, kPrefixBytes), 0);
  if (!buffer) return true;
  const llvm::StringRef bytes = (*buffer)->getBuffer();
  if (isContainer(bytes)) return true;
  const std::string text =
      llvm::expectedToOptional(decodeText(bytes.str(), path)).value_or(std::string());
  // Other text, such as a document, may quote a listing.
  return (startsWithListingLine(text) ||
          hasExtension(path, {".lst", ".dis", ".objdump", ".dump"})) &&
         hasListingRow(text);
}

// Matches version control directories, editor lock files and macOS resource forks.
bool isMetadata(llvm::StringRef name) {
  return llvm::is_contained({".git", ".hg", ".svn"}, name) || name.starts_with(".#") ||
         name.starts_with("._");
}

}  // namespace

bool hasObjectExtension(const std::string& path) {
  return hasExtension(path, {".o", ".co", ".hsaco", ".hipfb"});
}

void DirectorySearch::addDirectory(const std::string& directory) {
  std::error_code error;
  if (const fs::directory_iterator probe(directory, error); error)
    errors.push_back(directory + ": " + error.message());
  for (const std::string& path : listDirectory(directory)) {
    if (isMetadata(llvm::sys::path::filename(path))) continue;
    fs::file_status status;
    if (fs::status(path, status)) {
      if (hasCodeExtension(path) || hasExtension(path, {".so", ".a", ".lst"}))
        files.push_back({path, 0, true});
    } else if (!visited.insert(status.getUniqueID()).second) {
      continue;
    } else if (fs::is_directory(status)) {
      addDirectory(path);
    } else if (fs::is_regular_file(status) &&
               (hasCodeExtension(path) || hasCodeContents(path, status.getSize()))) {
      files.push_back({path, status.getSize(), true});
    }
  }
}

}  // namespace waitfuzz
