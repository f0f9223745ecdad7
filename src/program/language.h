// The text formats that compilers read and write.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace waitfuzz {

enum class Language : uint8_t { Ir, Bitcode, Mir, Mlir, Assembly, PlainText };

struct LanguageInfo {
  // The extension that waitfuzz writes, with its dot.
  std::string_view extension;
  std::string_view comment_prefix;
  // The name of the syntax in a Markdown code block.
  std::string_view markdown_name;
};

const LanguageInfo& getLanguageInfo(Language language);

// Whether a compiler takes it as input.
constexpr bool isSourceLanguage(Language language) { return language < Language::Assembly; }

// Returns the language that the extension of `path` implies, in any letter case.
std::optional<Language> findLanguage(std::string_view path);

// `stem` with the language's extension, as in "program.mir".
std::string makeFileName(std::string_view stem, Language language);

}  // namespace waitfuzz
