#include "tests/readers/readers.h"

#include <gtest/gtest.h>

#include "src/lift/decoder.h"
#include "src/lift/mc.h"
#include "src/lift/recovery.h"
#include "tests/helpers.h"

namespace waitfuzz {
namespace {

TEST(Readers, ReturnResultOrErrorForCorruptInputs) {
  std::mt19937 random = makeRandomGenerator(1);
  const std::string directory = createTestDirectory();
  for (const std::string& sample : makeReaderSamples()) {
    for (int round = 0; round < 200; ++round) {
      std::string input = sample;
      for (int edit = 0; edit < round % 4; ++edit)
        input[1 + random() % (input.size() - 1)] = static_cast<char>(random());
      if (round % 8 == 7) input.resize(random() % input.size());
      ASSERT_TRUE(checkReaderContract(input, directory)) << testing::PrintToString(input);
    }
  }
}

TEST(Readers, DecodeOrRejectRandomBytes) {
  enableCrashRecovery();
  std::mt19937 random = makeRandomGenerator(1);
  for (const Family& family : getFamilies()) {
    if (!canDisassemble(family)) continue;
    const Target& target = getFamilyTargets(family).back();
    Decoder decoder(target, computeModes(target, ""));
    int decoded_count = 0;
    for (int round = 0; round < 20'000; ++round) {
      std::vector<uint8_t> bytes(4 * (1 + random() % 5));
      // The operand value 255 encodes a literal.
      for (uint8_t& byte : bytes)
        byte = random() % 8 == 0 ? 255 : (random() % 4 == 0 ? 0 : random());
      const DecodedInstruction* instruction = decoder.decodeInstruction({bytes}, 0);
      if (instruction == nullptr) continue;
      ++decoded_count;
      ASSERT_LE(instruction->size, bytes.size());
      ASSERT_NE(decoder.printInstruction({bytes}, 0), "");
    }
    EXPECT_GT(decoded_count, 1000) << family.getName();
  }
}

}  // namespace
}  // namespace waitfuzz
