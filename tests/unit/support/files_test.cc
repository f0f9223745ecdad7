#include "src/support/files.h"

#include <gtest/gtest.h>

#include "tests/helpers.h"

namespace waitfuzz {
namespace {

std::string decodeValidText(const std::string& text) {
  return kExitOnError(decodeText(text, "text"));
}

TEST(DecodeText, NormalizesLineEndings) {
  for (const char* text : {"a\nb\n", "a\nb", "a\r\nb\r\n", "a\rb"})
    EXPECT_EQ(decodeValidText(text), "a\nb\n");
  EXPECT_EQ(decodeValidText(""), "");
}

TEST(DecodeText, KeepsNoBreakSpacesOnlyInQuotes) {
  EXPECT_EQ(decodeValidText("a\u00a0\"b\u00a0\\\"\u00a0\"\u00a0c\n"),
            "a \"b\u00a0\\\"\u00a0\" c\n");
  EXPECT_EQ(decodeValidText("; 3\" wide\n\u00a0s_nop\u00a00\n"), "; 3\" wide\n s_nop 0\n");
}

}  // namespace
}  // namespace waitfuzz
