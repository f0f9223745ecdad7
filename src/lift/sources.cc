#include "src/lift/sources.h"

#include <algorithm>
#include <functional>

#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

#include "src/lift/listing.h"
#include "src/support/files.h"

namespace waitfuzz {
namespace {

const std::vector<uint32_t>& getLineOffsets(llvm::StringRef text, std::vector<uint32_t>& offsets) {
  if (!offsets.empty()) return offsets;
  offsets.push_back(0);
  for (size_t position = 0; (position = text.find('\n', position)) != llvm::StringRef::npos;)
    offsets.push_back(++position);
  return offsets;
}

class PreprocessedFile : public llvm::vfs::File {
 public:
  explicit PreprocessedFile(const SourceFile& file) : file_(file) {}

  llvm::ErrorOr<llvm::vfs::Status> status() override { return llvm::vfs::Status(); }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine&, int64_t, bool,
                                                               bool) override {
    return llvm::MemoryBuffer::getMemBuffer(file_.preprocessed_text, file_.name);
  }
  std::error_code close() override { return {}; }

 private:
  const SourceFile& file_;
};

}  // namespace

class Sources::IncludeFileSystem : public llvm::vfs::ProxyFileSystem {
 public:
  explicit IncludeFileSystem(Sources& sources)
      : ProxyFileSystem(llvm::vfs::getRealFileSystem()), sources_(sources) {}

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(
      const llvm::Twine& path) override {
    const std::string name = path.str();
    if (!llvm::sys::fs::is_regular_file(name))
      return std::make_error_code(std::errc::no_such_file_or_directory);
    if (sources_.verbatim_) return ProxyFileSystem::openFileForRead(name);
    std::deque<SourceFile>& files = sources_.files_;
    auto file = std::ranges::find(files, name, &SourceFile::name);
    if (file == files.end()) {
      llvm::Expected<std::string> text = readText(name);
      if (!text) {
        llvm::consumeError(text.takeError());
        return std::make_error_code(std::errc::io_error);
      }
      files.push_back(SourceFile::preprocessText(name, std::move(*text)));
      file = files.end() - 1;
    }
    return std::make_unique<PreprocessedFile>(*file);
  }

 private:
  Sources& sources_;
};

SourceFile SourceFile::preprocessText(std::string name, std::string text) {
  SourceFile file{std::move(name), std::move(text)};
  std::optional<std::string> assembly = convertListingToAssembly(file.text);
  file.is_listing = assembly.has_value();
  file.preprocessed_text = assembly ? std::move(*assembly) : file.text;
  file.declared_target = blankDirectives(file.preprocessed_text);
  // LLVM's parser can loop forever on an unterminated string or comment. The appended line is a
  // comment, unless it terminates one of those, in which case it is an error. The empty lines end
  // an unterminated character literal.
  file.preprocessed_text += "\n\n\n\n;\" */ !\n";
  return file;
}

llvm::StringRef SourceFile::getLine(uint32_t line_number) const {
  const std::vector<uint32_t>& offsets = getLineOffsets(text, line_offsets);
  if (line_number == 0 || line_number > offsets.size()) return "";
  return llvm::StringRef(text).substr(offsets[line_number - 1]).split('\n').first;
}

uint32_t SourceFile::getLineNumber(const char* position) const {
  const std::vector<uint32_t>& offsets =
      getLineOffsets(preprocessed_text, preprocessed_line_offsets);
  return std::ranges::upper_bound(offsets, position - preprocessed_text.data()) - offsets.begin();
}

std::unique_ptr<llvm::SourceMgr> Sources::createSourceManager(
    const std::vector<std::string>& include_directories) {
  auto source_manager =
      std::make_unique<llvm::SourceMgr>(llvm::makeIntrusiveRefCnt<IncludeFileSystem>(*this));
  source_manager->AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBuffer(getMainFile().preprocessed_text, getMainFile().name), {});
  std::vector<std::string> search_directories = include_directories;
  search_directories.push_back(llvm::sys::path::parent_path(getMainFile().name).str());
  source_manager->setIncludeDirs(search_directories);
  return source_manager;
}

std::optional<SourceLocation> Sources::findLocation(const char* text) const {
  for (const SourceFile& file : files_) {
    const char* const start = file.preprocessed_text.data();
    if (std::less_equal<>()(start, text) &&
        std::less_equal<>()(text, start + file.preprocessed_text.size())) {
      return SourceLocation{&file, file.getLineNumber(text)};
    }
  }
  return std::nullopt;
}

}  // namespace waitfuzz
