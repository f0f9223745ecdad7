// Conventions of the source code that neither the compiler nor Bazel enforces.
#include <regex>
#include <set>
#include <sstream>

#include <gtest/gtest.h>

#include "oracles/rules.h"
#include "tests/oracles/source_files.h"

namespace waitfuzz {
namespace {

// The first group of each match of `pattern`.
std::set<std::string> findMatches(const std::string& text, const std::regex& pattern) {
  return {std::sregex_token_iterator(text.begin(), text.end(), pattern, 1), {}};
}

TEST(Conventions, OraclesDependOnlyOnThemselvesAndTheStandardLibrary) {
  const std::regex allowed_include(R"re(#include (<[a-z_]+>|"oracles/[a-z_/]+\.(h|def)"))re");
  const std::regex outside_label(R"re("(@|//(?!oracles|visibility:|tests:__pkg__)))re");
  int include_count = 0;
  for (const auto& [path, text] : readProductSources()) {
    if (!path.starts_with("oracles/")) continue;
    EXPECT_FALSE(text.contains("llvm::")) << path;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
      EXPECT_TRUE(line.starts_with("load(") || !std::regex_search(line, outside_label))
          << path << ": " << line;
      if (!line.contains("#include")) continue;
      ++include_count;
      EXPECT_TRUE(std::regex_match(line, allowed_include)) << path << ": " << line;
    }
  }
  EXPECT_GT(include_count, 20);
}

TEST(Conventions, EachCitedIdIsARuleOrIsInTheHardwareModel) {
  std::set<std::string> defined_ids = findMatches(readProjectFile("docs/hardware-model.md"),
                                                  std::regex(R"(\n\| ([A-Z][-A-Z0-9]+) \|)"));
  for (const Rule rule : kRules)
    EXPECT_TRUE(defined_ids.emplace(getId(rule)).second) << getId(rule) << " is defined twice";
  // FileCheck's directives, hashes and encodings have the same form.
  const std::regex id_pattern(
      R"((?:^|[^-\w])((?!CHECK-|SHA-|UTF-)[A-Z]+(?:-[A-Z0-9]+)+|D[0-9]+)(?![-\w\]]))");
  size_t citation_count = 0;
  for (const auto& [path, text] : readProductSources()) {
    for (const std::string& id : findMatches(text, id_pattern)) {
      ++citation_count;
      EXPECT_TRUE(defined_ids.contains(id)) << path << " cites " << id;
    }
  }
  EXPECT_GT(citation_count, 150);
}

TEST(Conventions, OnlyTheTargetTableComparesAGpuName) {
  const std::regex comparison(R"re(((?:[=!]= *|_with\(|contains\()"gfx[0-9][^"]*"))re");
  for (const auto& [path, text] : readProductSources()) {
    if (path == "oracles/target.cc") continue;
    EXPECT_EQ(findMatches(text, comparison), std::set<std::string>()) << path;
  }
}

// Without it, std::format prints an llvm::StringRef as a list of characters.
TEST(Conventions, EachUserOfFormatAndLlvmIncludesTheFormatters) {
  for (const auto& [path, text] : readProductSources()) {
    if (!text.contains("std::format(") || !text.contains("llvm::")) continue;
    EXPECT_TRUE(text.contains(R"(#include "src/support/format.h")")) << path;
  }
}

}  // namespace
}  // namespace waitfuzz
