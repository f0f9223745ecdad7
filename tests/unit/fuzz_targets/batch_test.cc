#include "src/fuzz_targets/batch.h"

#include <gmock/gmock.h>

#include "src/toolchain/tools.h"
#include "src/triage/known_findings.h"
#include "src/triage/triage.h"
#include "tests/helpers.h"
#include "tests/unit/bug_injecting_toolchain.h"

namespace waitfuzz {
namespace {

class Batch : public testing::TestWithParam<const FuzzTarget*> {
 protected:
  const FuzzTarget& target_ = *GetParam();
  std::mt19937 random_ = makeRandomGenerator(1);
};

TEST_P(Batch, MatchesIndividualChecks) {
  Harness harness(getLinkedToolchain(), getBuiltinKnownSignatures());
  for (uint32_t batch_seed = 0; batch_seed < 6; ++batch_seed) {
    const BatchInputs batch =
        deriveBatchInputs(target_, generateRandomInput(random_, 12), batch_seed);
    CheckResult expected;
    for (const Bytes batch_input : batch) {
      const CheckResult result = target_.checkCase(batch_input, harness);
      expected.case_count += result.case_count;
      expected.skipped_case_count += result.skipped_case_count;
      expected.obligation_count += result.obligation_count;
    }
    const CheckResult actual = checkBatch(target_, batch, harness).result;
    EXPECT_EQ(actual.unchecked_reason, "");
    EXPECT_THAT(getSortedSignatures(actual), testing::IsEmpty());
    EXPECT_EQ(actual.case_count, expected.case_count);
    EXPECT_EQ(actual.skipped_case_count, expected.skipped_case_count);
    EXPECT_EQ(actual.obligation_count, expected.obligation_count);
  }
}

TEST_P(Batch, IsDeterminedByInputAndBatchSeed) {
  const std::vector<uint8_t> input = generateRandomInput(random_, 12);
  EXPECT_EQ(deriveBatchInputs(target_, input, 1), deriveBatchInputs(target_, input, 1));
  EXPECT_NE(deriveBatchInputs(target_, input, 1), deriveBatchInputs(target_, input, 2));
  for (const Bytes batch_input : deriveBatchInputs(target_, input, 3, &getGpu("gfx942"))) {
    EXPECT_GE(batch_input.size(), input.size());
    EXPECT_EQ(Input(batch_input).getMachineOptions().target, &getGpu("gfx942"));
  }
}

INSTANTIATE_TEST_SUITE_P(, Batch,
                         testing::Values(&kWaitOpsTarget, &kBarriersTarget, &kPassTarget,
                                         &kCodegenTarget),
                         [](const auto& info) { return std::string(info.param->name); });

TEST(KernelBatch, IdentifiesInputThatReproducesInjectedBug) {
  BugInjectingToolchain toolchain(Stage::Backend, [](const std::string& text, const Family&) {
    return replaceAll(text, "s_waitcnt .*", [](auto) { return ""; });
  });
  Harness harness(toolchain, getBuiltinKnownSignatures());
  std::mt19937 random = makeRandomGenerator(1);
  for (const FuzzTarget* target : {&kWaitOpsTarget, &kBarriersTarget}) {
    const BatchInputs batch =
        deriveBatchInputs(*target, generateRandomInput(random, 12), 1, &getGpu("gfx942"));
    const BatchResult outcome = checkBatch(*target, batch, harness);
    EXPECT_THAT(batch, testing::Contains(outcome.input));
    EXPECT_THAT(getSortedSignatures(outcome.result), testing::Not(testing::IsEmpty()));
  }
}

TEST(KernelBatch, SkipsOnlyInputsThatCompilerRejects) {
  class RejectingToolchain : public BugInjectingToolchain {
   public:
    RejectingToolchain() : BugInjectingToolchain(Stage::Reprint, nullptr) {}
    llvm::Expected<BackendOutput> runBackend(const BackendJob& job, llvm::Module* module) override {
      if (job.program.contains("cmpxchg")) return llvm::createStringError("unsupported");
      return BugInjectingToolchain::runBackend(job, module);
    }
  } toolchain;
  Harness harness(toolchain, getBuiltinKnownSignatures());
  std::mt19937 random = makeRandomGenerator(1);
  const BatchInputs batch =
      deriveBatchInputs(kCodegenTarget, generateRandomInput(random, 12), 1, &getGpu("gfx942"));
  size_t instruction_count = 0;
  for (const Bytes batch_input : batch)
    instruction_count += kCodegenTarget.checkCase(batch_input, harness).instruction_count;
  const CheckResult batch_result = checkBatch(kCodegenTarget, batch, harness).result;
  EXPECT_THAT(batch_result.unchecked_reason, testing::HasSubstr("unsupported"));
  EXPECT_GT(instruction_count, 0);
  EXPECT_EQ(batch_result.instruction_count, instruction_count);
}

TEST(KernelBatch, IgnoresKnownModuleLevelFinding) {
  class InvalidAssemblyToolchain : public BugInjectingToolchain {
   public:
    InvalidAssemblyToolchain() : BugInjectingToolchain(Stage::Reprint, nullptr) {}
    llvm::Expected<BackendOutput> runBackend(const BackendJob& job, llvm::Module* module) override {
      llvm::Expected<BackendOutput> output = BugInjectingToolchain::runBackend(job, module);
      if (output) output->assembly.insert(0, "s_unknown\n");
      return output;
    }
  } toolchain;
  const Target& target = getGpu("gfx942");
  std::mt19937 random = makeRandomGenerator(1);
  const BatchInputs batch =
      deriveBatchInputs(kCodegenTarget, generateRandomInput(random, 12), 1, &target);
  Harness harness(toolchain, getBuiltinKnownSignatures());
  EXPECT_THAT(getSortedSignatures(checkBatch(kCodegenTarget, batch, harness).result),
              testing::Contains(testing::StartsWith("invalid-assembly")));
  harness.setIgnoredSignatures({{"invalid-assembly", {std::string(target.family->getName())}}});
  const CheckResult result = checkBatch(kCodegenTarget, batch, harness).result;
  EXPECT_THAT(getSortedSignatures(result), testing::IsEmpty());
  EXPECT_EQ(result.unchecked_reason, "");
}

TEST(KernelBatch, TriageFindsBatchInputThatCrashed) {
  // The input itself has no operations. GlobalISel crashes on several gfx6 memory accesses.
  const FindingStore store(createTestDirectory());
  Triage triage(kCodegenTarget, store, {}, &getGpu("gfx600"), getLinkedToolchain(),
                getStockToolchain());
  ASSERT_FALSE(kExitOnError(triage.triageCase(Bytes(), 0)));
  for (uint32_t batch_seed = 0; batch_seed < 20 && kExitOnError(store.loadSignatures()).empty();
       ++batch_seed)
    kExitOnError(triage.triageCrash({}, batch_seed, 0));
  const std::vector<StoredFinding> findings =
      kExitOnError(loadStoredFindings(store.getConfirmedDirectory()));
  EXPECT_THAT(findings, testing::Contains(testing::Field(&StoredFinding::level, Level::Crash)));
}

}  // namespace
}  // namespace waitfuzz
