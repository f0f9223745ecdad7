#include "src/reduce/reduce_program.h"

#include <gmock/gmock.h>

#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"

#include "src/reduce/edits.h"
#include "src/reduce/mlir_edits.h"
#include "src/support/format.h"
#include "src/triage/crash.h"
#include "src/triage/run_case.h"
#include "tests/helpers.h"

namespace waitfuzz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

bool containsText(const Program& program, const char* substring) {
  return llvm::StringRef(program.text).contains(substring);
}

TEST(Edits, ProduceValidIr) {
  std::mt19937 random = makeRandomGenerator(1);
  for (int i = 0; i < 25; ++i) {
    const Program program = kCodegenTarget.decode_input(Input(generateRandomInput(random, 12)));
    for (size_t edit_index = 0;
         const std::optional<std::string> text = applyIrEdit(program.text, edit_index);
         ++edit_index) {
      llvm::LLVMContext context;
      const auto module = kExitOnError(parseProgram({*text, false, program.options}, context));
      ASSERT_FALSE(llvm::verifyModule(*module, &llvm::errs())) << *text;
      ASSERT_LE(countOperations(*text), countOperations(program.text)) << *text;
    }
  }
}

TEST(Edits, ProduceValidMlir) {
  std::mt19937 random = makeRandomGenerator(2);
  for (int i = 0; i < 10; ++i) {
    const MlirModule original = kExitOnError(MlirModule::parseText(
        kBarriersTarget.decode_input(Input(generateRandomInput(random, 6))).text));
    for (size_t edit_index = 0;; ++edit_index) {
      MlirModule module = original.cloneModule();
      if (!editMlir(module.getOperation(), edit_index, /*keep_protocol=*/false)) break;
      ASSERT_EQ(getErrorMessage(MlirModule::parseText(module.printText())), "")
          << module.printText();
    }
  }
}

TEST(Edits, ProduceMirThatVerifiesOrFailsToParse) {
  std::mt19937 random = makeRandomGenerator(3);
  size_t parsed_count = 0;
  for (int i = 0; i < 10; ++i) {
    const Program program = kPassTarget.decode_input(Input(generateRandomInput(random, 12)));
    for (size_t edit_index = 0;
         const std::optional<std::string> text = applyMirEdit(program.text, edit_index);
         ++edit_index) {
      const auto kernel = llvm::expectedToOptional(MachineKernel::parseMir(*text, program.options));
      if (!kernel) continue;
      ++parsed_count;
      ASSERT_EQ((*kernel)->runMachineVerifier(), "") << *text;
    }
  }
  EXPECT_GT(parsed_count, 30);
}

TEST(ReduceProgram, KeepsOnlyTheOperationsAndOptionsThatAreNeeded) {
  std::mt19937 random = makeRandomGenerator(4);
  for (int reduced_count = 0; reduced_count < 10;) {
    Program program = kCodegenTarget.decode_input(Input(generateRandomInput(random, 32)));
    if (!containsText(program, "fence ") || containsText(program, ".s.barrier.")) continue;
    ++reduced_count;
    program.options = {program.options.target, "+xnack,+cumode",          false, true, 3,
                       program.options.triple, {"-amdgpu-a", "-amdgpu-b"}};
    const Program reduced_program =
        reduceProgram(kCodegenTarget.language, program, true, [](const Program& candidate) {
          return containsText(candidate, "fence ") &&
                 llvm::is_contained(candidate.options.flags, "-amdgpu-b") &&
                 llvm::StringRef(candidate.options.features).contains("+cumode");
        });
    EXPECT_EQ(countOperations(reduced_program.text), 2) << reduced_program.text;
    EXPECT_THAT(reduced_program.text, HasSubstr("@k0()"));
    EXPECT_EQ(reduced_program.options, (waitfuzz::CompileOptions{.target = program.options.target,
                                                                 .features = "+cumode",
                                                                 .flags = {"-amdgpu-b"}}));
  }
}

TEST(ReduceProgram, KeepsBarrierSignalWithItsWait) {
  const Program program{{&getGpu("gfx1200")}, R"(define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  call void @llvm.amdgcn.s.barrier.signal(i32 -1)
  store i32 0, ptr addrspace(1) %p
  call void @llvm.amdgcn.s.barrier.wait(i16 -1)
  ret void
})"};
  const Program reduced_program = reduceProgram(
      kCodegenTarget.language, program, true,
      [](const Program& candidate) { return containsText(candidate, "barrier.wait(i16 -1)"); });
  EXPECT_THAT(reduced_program.text, HasSubstr("barrier.signal(i32 -1)"));
  EXPECT_THAT(reduced_program.text, Not(HasSubstr("store")));
}

TEST(IncidentalAttributes, IncludeAttributesOfReplaceableOperations) {
  const std::vector<uint8_t> input(Input::kHeaderSize + 2 * Input::kRecordSize, 1);
  // The finding depends only on the first operation.
  const auto run_input = [](Bytes bytes) -> RunResult {
    if (Input(bytes).getRecord(0)[0] != 1) return {};
    return {{{"key", {"from-load", std::format("to-{}", Input(bytes).getRecord(1)[0])}}}};
  };
  EXPECT_THAT(findIncidentalAttributes({"key", {"from-load", "to-1"}}, input, run_input),
              ElementsAre("to-1"));
}

TEST(Crash, IsIdentifiedByPassAndMessage) {
  const auto identify_isel_crash = [](const std::string& instruction) {
    return computeCrashId("LLVM ERROR: cannot select: %7:vgpr(s16) = " + instruction);
  };
  EXPECT_EQ(
      identify_isel_crash("G_LOAD %3 :: (load (s16), addrspace 1) (in function: a)"),
      identify_isel_crash("G_LOAD %91 :: (load (s16) from %ir.p, addrspace 1) (in function: b)"));
  EXPECT_NE(identify_isel_crash("G_LOAD %3 :: (load (s16), addrspace 1)"),
            identify_isel_crash("G_LOAD %3 :: (load (s16), addrspace 3)"));
  EXPECT_EQ(computeCrashId("1.\tRunning pass 'Outer' on module\n2.\tRunning pass 'Inner' on "
                           "function\nSegmentation fault\n"),
            "Inner: Segmentation fault");
}

}  // namespace
}  // namespace waitfuzz
