#include "src/program/language.h"

#include <algorithm>
#include <cctype>

namespace waitfuzz {
namespace {

struct LanguageRow {
  Language language;
  LanguageInfo info;
  // Other projects' extensions, such as Triton's.
  std::string_view other_extensions[3];
};

constexpr LanguageRow kLanguages[] = {
    {Language::Ir, {".ll", ";", "llvm"}, {".llir"}},
    {Language::Bitcode, {".bc", "", ""}},
    {Language::Mir, {".mir", "#", "yaml"}},
    {Language::Mlir, {".mlir", "//", "mlir"}},
    {Language::Assembly, {".s", ";", ""}, {".asm", ".amdgcn", ".isa"}},
    {Language::PlainText, {".txt", ";", ""}},
};

}  // namespace

const LanguageInfo& getLanguageInfo(Language language) {
  return std::ranges::find(kLanguages, language, &LanguageRow::language)->info;
}

std::optional<Language> findLanguage(std::string_view path) {
  const auto has_extension = [&](std::string_view extension) {
    return !extension.empty() && path.size() >= extension.size() &&
           std::ranges::equal(path.substr(path.size() - extension.size()), extension, {},
                              [](unsigned char c) { return std::tolower(c); });
  };
  for (const LanguageRow& row : kLanguages) {
    if (has_extension(row.info.extension) ||
        std::ranges::any_of(row.other_extensions, has_extension))
      return row.language;
  }
  return std::nullopt;
}

std::string makeFileName(std::string_view stem, Language language) {
  return std::string(stem).append(getLanguageInfo(language).extension);
}

}  // namespace waitfuzz
