// LLVM's file functions, with errors that name the file.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace waitfuzz {

// The size limit for any text input, and for any input read from a pipe.
inline constexpr uint64_t kMaxTextBytes = uint64_t{1} << 30;
llvm::Error checkTextSize(uint64_t bytes);

// Maps a regular file into memory regardless of its size. `path` is "-" for standard input. Errors
// do not name the file.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> openInput(const std::string& path);
// Fails if the file is larger than kMaxTextBytes.
llvm::Expected<std::string> readFile(const std::string& path);
// Returns normalized text: no byte-order mark, an LF at the end of each line, and no no-break
// spaces outside of quotes. UTF-16 is converted to UTF-8.
llvm::Expected<std::string> readText(const std::string& path);
llvm::Expected<std::string> decodeText(std::string text, const std::string& path);
// Replaces a regular file atomically, and keeps its permissions. Follows symbolic links. Any other
// file type, such as a FIFO, is written in place.
llvm::Error writeFile(const std::string& path, llvm::StringRef contents);
// `input` is "-" for standard input. Returns false if either file does not exist.
bool isSameFile(const std::string& input, const std::string& output);
// Whether `path` is "-", or another name for the file that standard output goes to.
bool isStandardOutput(const std::string& path);
llvm::Error createDirectory(const std::string& path);
llvm::Error moveFile(const std::string& from, const std::string& to);
// Returns the entries' full paths, sorted. Empty if the directory `path` does not exist.
std::vector<std::string> listDirectory(const std::string& path);

// An anonymous in-memory file. It uses no disk space, and is released however the process ends.
class MemoryFile {
 public:
  MemoryFile();
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile();

  int getDescriptor() const { return descriptor_; }
  // Both start at offset 0, and leave the descriptor's file position at 0.
  llvm::Error writeContents(llvm::StringRef contents) const;
  llvm::Expected<std::string> readContents() const;

 private:
  int descriptor_;
};

// The destructor removes the directory recursively.
class TemporaryDirectory {
 public:
  static llvm::Expected<TemporaryDirectory> createUnique();

  TemporaryDirectory(TemporaryDirectory&& other) noexcept : path_(std::exchange(other.path_, {})) {}
  TemporaryDirectory& operator=(TemporaryDirectory&&) = delete;
  ~TemporaryDirectory();

  const std::string& getPath() const { return path_; }

 private:
  explicit TemporaryDirectory(std::string path) : path_(std::move(path)) {}

  std::string path_;
};

}  // namespace waitfuzz
