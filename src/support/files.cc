#include "src/support/files.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <format>

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

#include "src/support/format.h"

namespace waitfuzz {

namespace fs = llvm::sys::fs;

namespace {

constexpr llvm::StringLiteral kNoBreakSpace = "\xC2\xA0";

// Text copied from a web page may contain no-break spaces, which look like spaces but do not parse.
std::string replaceNoBreakSpaces(llvm::StringRef text) {
  std::string result;
  bool quoted = false;
  while (!text.empty()) {
    if (!quoted && text.consume_front(kNoBreakSpace)) {
      result += ' ';
      continue;
    }
    const llvm::StringRef next = text.take_front(quoted && text.front() == '\\' ? 2 : 1);
    quoted = quoted != (next == "\"") && !next.ends_with("\n");
    result += next;
    text = text.substr(next.size());
  }
  return result;
}

// A lone CR ends a line, as it does for LLVM's parsers.
void normalizeLineEnds(std::string& text) {
  size_t size = 0;
  for (size_t i = 0; i < text.size();) {
    const size_t next = std::min(text.find_first_not_of('\r', i), text.size());
    if (next == i) {
      text[size++] = text[i++];
      continue;
    }
    // A file that was converted to CRLF twice has two CRs before each LF.
    const bool precedes_line_feed = next < text.size() && text[next] == '\n';
    for (; i < next; ++i) {
      if (!precedes_line_feed) text[size++] = '\n';
    }
  }
  text.resize(size);
}

// Replaces llvm::writeToOutput, which terminates the process when the disk is full.
std::error_code writeInPlace(const std::string& path, llvm::StringRef contents) {
  int descriptor = -1;
  if (const std::error_code error = fs::openFileForWrite(path, descriptor)) return error;
  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true);
  out << contents;
  out.close();
  const std::error_code error = out.error();
  out.clear_error();
  return error;
}

bool isOpenAs(int descriptor, const std::string& path) {
  fs::file_status open_file;
  fs::file_status named_file;
  return !fs::status(descriptor, open_file) && !fs::status(path, named_file) &&
         fs::equivalent(open_file, named_file);
}

}  // namespace

llvm::Error checkTextSize(uint64_t bytes) {
  if (bytes <= kMaxTextBytes) return llvm::Error::success();
  return llvm::createStringError("is larger than the limit of 1 GiB");
}

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> openInput(const std::string& path) {
  llvm::Expected<fs::file_t> file =
      path == "-" ? dup(STDIN_FILENO) : fs::openNativeFileForRead(path);
  if (!file) return file.takeError();
  const llvm::scope_exit close_file([&] { close(*file); });
  if (fs::file_status status; !fs::status(*file, status) && fs::is_regular_file(status)) {
    return llvm::errorOrToExpected(llvm::MemoryBuffer::getOpenFile(
        *file, path, status.getSize(), /*RequiresNullTerminator=*/false));
  }
  // LLVM's stream reader has no size limit.
  constexpr size_t kChunkBytes = 1 << 16;
  llvm::SmallVector<char, 0> bytes;
  for (size_t size = 0;;) {
    bytes.resize_for_overwrite(size + kChunkBytes);
    llvm::Expected<size_t> bytes_read =
        fs::readNativeFile(*file, {bytes.data() + size, kChunkBytes});
    if (!bytes_read) return bytes_read.takeError();
    size += *bytes_read;
    if (llvm::Error error = checkTextSize(size)) return error;
    if (*bytes_read != 0) continue;
    bytes.truncate(size);
    return std::make_unique<llvm::SmallVectorMemoryBuffer>(std::move(bytes));
  }
}

llvm::Expected<std::string> readFile(const std::string& path) {
  llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> buffer = openInput(path);
  if (!buffer) return llvm::createFileError(path, buffer.takeError());
  if (llvm::Error error = checkTextSize((*buffer)->getBufferSize()))
    return llvm::createFileError(path, std::move(error));
  return (*buffer)->getBuffer().str();
}

llvm::Expected<std::string> readText(const std::string& path) {
  llvm::Expected<std::string> text = readFile(path);
  if (!text) return text;
  return decodeText(std::move(*text), path);
}

llvm::Expected<std::string> decodeText(std::string text, const std::string& path) {
  if (const llvm::ArrayRef<char> bytes(text.data(), text.size());
      llvm::hasUTF16ByteOrderMark(bytes)) {
    std::string converted;
    if (bytes.size() % 2 != 0 || !llvm::convertUTF16ToUTF8String(bytes, converted)) {
      return llvm::createStringError(path + ": starts as UTF-16 text, but is not");
    }
    text = std::move(converted);
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  if (text.contains('\r')) normalizeLineEnds(text);
  if (text.find(kNoBreakSpace) != std::string::npos) text = replaceNoBreakSpaces(text);
  // LLVM's MIR parser requires a final newline.
  if (!text.empty() && text.back() != '\n') text += '\n';
  return text;
}

llvm::Error writeFile(const std::string& path, llvm::StringRef contents) {
  llvm::SmallString<128> target(path);
  const bool is_dangling = fs::is_symlink_file(path) && fs::real_path(path, target);
  fs::file_status status;
  const bool exists = !fs::status(path, status);
  std::error_code error;
  if (is_dangling || (exists && !fs::is_regular_file(status))) {
    error = writeInPlace(path, contents);
  } else {
    const std::string temporary_path = std::format("{}.{}.part", target.c_str(), getpid());
    error = writeInPlace(temporary_path, contents);
    if (!error && exists) error = fs::setPermissions(temporary_path, status.permissions());
    if (!error) error = fs::rename(temporary_path, target);
    if (error) std::ignore = fs::remove(temporary_path);
  }
  return error ? llvm::createFileError(path, error) : llvm::Error::success();
}

bool isSameFile(const std::string& input, const std::string& output) {
  return input == "-" ? isOpenAs(STDIN_FILENO, output) : fs::equivalent(input, output);
}

bool isStandardOutput(const std::string& path) {
  return path == "-" || (path != "/dev/null" && isOpenAs(STDOUT_FILENO, path));
}

llvm::Error createDirectory(const std::string& path) {
  const std::error_code error = fs::create_directories(path);
  return error ? llvm::createFileError(path, error) : llvm::Error::success();
}

llvm::Error moveFile(const std::string& from, const std::string& to) {
  const std::error_code error = fs::rename(from, to);
  return error ? llvm::createFileError(to, error) : llvm::Error::success();
}

std::vector<std::string> listDirectory(const std::string& path) {
  std::vector<std::string> paths;
  std::error_code error;
  for (fs::directory_iterator entry(path, error), end; entry != end && !error;
       entry.increment(error)) {
    paths.push_back(entry->path());
  }
  std::ranges::sort(paths);
  return paths;
}

MemoryFile::MemoryFile() : descriptor_(memfd_create("waitfuzz", MFD_CLOEXEC)) {}

MemoryFile::~MemoryFile() { close(descriptor_); }

llvm::Error MemoryFile::writeContents(llvm::StringRef contents) const {
  // A write that reaches the file size limit is partial, and only the next write fails.
  for (size_t offset = 0; offset < contents.size();) {
    const ssize_t count =
        pwrite(descriptor_, contents.data() + offset, contents.size() - offset, offset);
    if (count < 0)
      return llvm::createStringError("cannot write a file in memory: " + llvm::sys::StrError());
    offset += count;
  }
  return llvm::Error::success();
}

llvm::Expected<std::string> MemoryFile::readContents() const {
  const auto buffer = llvm::MemoryBuffer::getOpenFile(descriptor_, "", /*FileSize=*/-1);
  if (!buffer)
    return llvm::createStringError("cannot read a file in memory: " + buffer.getError().message());
  return (*buffer)->getBuffer().str();
}

llvm::Expected<TemporaryDirectory> TemporaryDirectory::createUnique() {
  llvm::SmallString<128> path;
  if (const std::error_code error = fs::createUniqueDirectory("waitfuzz", path)) {
    return llvm::createFileError(path, error);
  }
  return TemporaryDirectory(std::string(path));
}

TemporaryDirectory::~TemporaryDirectory() {
  if (!path_.empty()) std::ignore = fs::remove_directories(path_);
}

}  // namespace waitfuzz
