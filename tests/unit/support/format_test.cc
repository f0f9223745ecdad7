#include "src/support/format.h"

#include <gtest/gtest.h>

namespace waitfuzz {
namespace {

TEST(Format, PrintsLlvmStringsAsText) {
  EXPECT_EQ(std::format("{:>4}|{}|{}", llvm::StringRef("abc").drop_back(),
                        llvm::StringLiteral("cd"), llvm::SmallString<4>("ef")),
            "  ab|cd|ef");
}

}  // namespace
}  // namespace waitfuzz
