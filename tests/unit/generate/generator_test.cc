#include <set>

#include <gmock/gmock.h>

#include "src/fuzz_targets/fuzz_target.h"
#include "src/generate/machine_program.h"
#include "src/generate/requests.h"
#include "src/toolchain/tools.h"
#include "src/triage/known_findings.h"
#include "tests/helpers.h"

namespace waitfuzz {
namespace {

TEST(MachineProgram, PassesTheMachineVerifierBeforeAndAfterThePass) {
  std::mt19937 random = makeRandomGenerator(1);
  for (int i = 0; i < 4000; ++i) {
    const auto kernel =
        MachineKernel::buildKernel(generateMachineProgram(Input(generateRandomInput(random, 64))));
    ASSERT_EQ(kernel->runMachineVerifier(), "") << kernel->getOptions().target->name;
    ASSERT_EQ(kernel->liftFunction().unchecked_reason, "");
    kernel->insertWaits();
    // The SI_TCRETURN error is the known finding code-after-exit+tail-call.
    EXPECT_THAT(kernel->runMachineVerifier(),
                testing::AnyOf("", testing::HasSubstr("First terminator was:\tSI_TCRETURN")));
  }
}

TEST(MachineProgram, ChoosesTrue16AndXnackIndependently) {
  std::mt19937 random = makeRandomGenerator(3);
  std::set<std::pair<bool, bool>> combinations;
  for (int i = 0; i < 200; ++i) {
    const std::vector<uint8_t> input =
        replaceTarget(generateRandomInput(random, 1), getGpu("gfx1250"));
    const FeatureSet features{generateMachineProgram(Input(input)).options.features};
    combinations.emplace(features.isEnabled("real-true16"), features.isEnabled("xnack"));
  }
  EXPECT_EQ(combinations.size(), 4);
}

TEST(MachineProgram, CoversEachMemoryInstructionClass) {
  std::mt19937 random = makeRandomGenerator(2);
  std::set<std::string_view> class_names;
  for (int i = 0; i < 500; ++i) {
    const Function function =
        MachineKernel::buildKernel(generateMachineProgram(Input(generateRandomInput(random, 64))))
            ->liftFunction();
    for (const Instruction& instruction : function.instructions)
      class_names.insert(instruction.class_name);
  }
  EXPECT_THAT(class_names, testing::IsSupersetOf(
                               {"scalar-load",  "global-load",   "flat-store", "buffer-atomic",
                                "scratch-load", "lds",           "buffer-dma", "flat-encoded-dma",
                                "async-load",   "tensor",        "branch",     "sample",
                                "bvh",          "export",        "lds-direct", "gds",
                                "wave-sync",    "message-reply", "call",       "return",
                                "inline-asm",   "buffer-wbl2"}));
}

TEST(MachineProgram, LinkedAndStockLlcInsertEqualWaits) {
  std::mt19937 random = makeRandomGenerator(3);
  for (int i = 0; i < 60; ++i) {
    const MachineProgram program = generateMachineProgram(Input(generateRandomInput(random, 48)));
    if (program.expert_mode && program.convention == CallingConvention::Callable) continue;
    const std::string stock =
        kExitOnError(getStockToolchain().insertWaits(MachineKernel::buildKernel(program)))
            ->printMir();
    const std::string linked =
        kExitOnError(getLinkedToolchain().insertWaits(MachineKernel::buildKernel(program)))
            ->printMir();
    ASSERT_EQ(kExitOnError(MachineKernel::parseMir(linked, program.options))->printMir(), stock);
  }
}

TEST(WaitRequests, BuiltModuleEqualsParsedModule) {
  std::mt19937 random = makeRandomGenerator(4);
  for (int i = 0; i < 100; ++i) {
    const std::vector<WaitRequest> requests =
        generateRequests(Input(generateRandomInput(random, 16)));
    ASSERT_EQ(MlirModule::buildFromRequests(requests).printText(),
              kExitOnError(MlirModule::parseText(toMlir(requests))).printText());
  }
}

// The MLIR context is replaced after a few thousand modules, but not while a module is alive.
TEST(WaitRequests, LoweringIsIndependentOfMlirContext) {
  std::mt19937 random = makeRandomGenerator(5);
  const std::vector<WaitRequest> requests = {
      generateRequest(*getGpu("gfx942").family, Input(generateRandomInput(random, 1)).getRecord(0),
                      /*allow_unsupported=*/false)};
  const auto lower_to_text = [](MlirModule module) {
    kExitOnError(module.runStep(MlirStep::Lower, getGpu("gfx942")));
    return module.printText();
  };
  MlirModule live_module = MlirModule::buildFromRequests(requests);
  for (int i = 0; i < 3000; ++i) MlirModule::buildFromRequests(requests);
  const std::string expected = lower_to_text(std::move(live_module));
  for (int i = 0; i < 3000; ++i)
    ASSERT_EQ(lower_to_text(MlirModule::buildFromRequests(requests)), expected);
}

class FuzzTargetTest : public testing::TestWithParam<const FuzzTarget*> {};

TEST_P(FuzzTargetTest, FullyChecksRandomInputsWithNoNewFindings) {
  std::mt19937 random = makeRandomGenerator(5);
  Harness harness(getLinkedToolchain(), getBuiltinKnownSignatures());
  for (int i = 0; i < (GetParam()->check_input != nullptr ? 3000 : 200); ++i) {
    const CheckResult result = GetParam()->checkCase(generateRandomInput(random, 40), harness);
    ASSERT_EQ(result.unchecked_reason, "") << i;
    ASSERT_THAT(getSortedSignatures(result), testing::IsEmpty()) << i;
    ASSERT_GT(result.case_count, 0);
  }
}

TEST_P(FuzzTargetTest, ReturnsEqualResultsForBytesAndText) {
  std::mt19937 random = makeRandomGenerator(6);
  std::vector<Signature> crash_signatures = getBuiltinKnownSignatures();
  std::erase_if(crash_signatures,
                [](const Signature& signature) { return signature.key != kCrashKey; });
  Harness harness(getLinkedToolchain(), crash_signatures);
  for (int i = 0; i < 40; ++i) {
    const std::vector<uint8_t> input = generateRandomInput(random, 40);
    const Program program = GetParam()->decode_input(Input(input));
    const std::vector<std::string> expected =
        getSortedSignatures(GetParam()->checkCase(input, harness));
    ASSERT_EQ(getSortedSignatures(GetParam()->checkCase(program, harness)), expected)
        << program.text;
  }
}

TEST_P(FuzzTargetTest, AcceptsInputsOfAnyLength) {
  Harness harness(getLinkedToolchain(), getBuiltinKnownSignatures());
  for (const size_t size : {0, 1, 7, 8, 9, 17, 100'000}) {
    const CheckResult result = GetParam()->checkCase(std::vector<uint8_t>(size, 0x40), harness);
    EXPECT_EQ(result.unchecked_reason, "") << size;
    EXPECT_FALSE(result.features.empty());
  }
}

INSTANTIATE_TEST_SUITE_P(, FuzzTargetTest,
                         testing::ValuesIn(getDefaultTargets().begin(), getDefaultTargets().end()),
                         [](const auto& info) { return std::string(info.param->name); });

}  // namespace
}  // namespace waitfuzz
