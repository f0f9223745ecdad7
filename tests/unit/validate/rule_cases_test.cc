// A violating and a correct case for each rule and each dispute. tests/rules/README.md has the
// format.
#include <filesystem>
#include <map>

#include <gmock/gmock.h>

#include "llvm/ADT/StringExtras.h"

#include "src/check/file_check.h"
#include "src/support/files.h"
#include "src/support/format.h"
#include "src/triage/known_findings.h"
#include "src/validate/validate_compilation.h"
#include "tests/helpers.h"
#include "tests/unit/bug_injecting_toolchain.h"

namespace waitfuzz {
namespace {

using testing::IsEmpty;

constexpr const char* kCaseDirectory = "tests/rules";

// The header fields and the sections of one variant, by name.
using CaseFields = std::map<std::string, std::string>;

std::vector<std::string> listCaseNames() {
  std::vector<std::string> names;
  for (const std::filesystem::path& path : std::filesystem::directory_iterator(kCaseDirectory)) {
    if (path.extension() == ".txt") names.push_back(path.stem());
  }
  std::ranges::sort(names);
  return names;
}

CaseFields loadVariant(const std::string& case_name, bool is_violating) {
  const std::string text =
      kExitOnError(readText(std::format("{}/{}.txt", kCaseDirectory, case_name)));
  CaseFields fields;
  std::string* section = nullptr;
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    if (line.consume_front("--- ")) {
      section = &fields[line.str()];
    } else if (section == nullptr) {
      if (!line.starts_with("#")) fields.emplace(line.split(": "));
    } else if (!line.starts_with(is_violating ? "+" : "-")) {
      line.consume_front(is_violating ? "-" : "+");
      *section += line.str() + "\n";
    }
  }
  return fields;
}

// Returns a fixed result instead of running a compiler.
class FixedOutputToolchain : public ForwardingToolchain {
 public:
  FixedOutputToolchain(BackendOutput output, int release)
      : output_(std::move(output)), release_(release) {}

  bool isLinked() const override { return false; }
  int getRelease() const override { return release_; }
  llvm::Expected<BackendOutput> runBackend(const BackendJob&, llvm::Module*) override {
    return output_;
  }

 private:
  BackendOutput output_;
  int release_;
};

Report checkVariant(CaseFields fields) {
  const Target& target = getGpu(fields["mcpu"]);
  if (!fields.contains("ir"))
    return checkBytes(fields["assembly"], "case.s",
                      {.assembler = {&target, fields["mattr"]}, .strict = true});

  FixedOutputToolchain toolchain(
      {fields["assembly"], fields["snapshot"]},
      fields.contains("release") ? std::stoi(fields["release"]) : kLinkedRelease);
  Compilation compilation = kExitOnError(
      compileProgram({.program = fields["ir"], .options = {&target, fields["mattr"]}}, toolchain));
  Report report;
  for (const FunctionResult& function :
       kExitOnError(validateCompilation(compilation, {.strict = true}))) {
    ++report.function_count;
    report.findings.append_range(function.findings);
    for (const std::string& reason : function.unchecked_reasons)
      report.unchecked.push_back({{.message = reason}});
  }
  return report;
}

std::vector<std::string> listMessages(const Report& report) {
  std::vector<std::string> messages = report.errors;
  for (const Finding& finding : report.findings) messages.push_back(finding.violation.message);
  for (const Unchecked& unchecked : report.unchecked) messages.push_back(unchecked.reason.message);
  return messages;
}

std::string getRuleId(const std::string& case_name) {
  return case_name.substr(0, case_name.find('.'));
}

std::string makeTestName(std::string name) {
  std::ranges::replace_if(name, std::not_fn(llvm::isAlnum), '_');
  return name;
}

using RuleCase = testing::TestWithParam<std::string>;

TEST_P(RuleCase, ReportsOnlyTheViolatingVariant) {
  CaseFields fields = loadVariant(GetParam(), /*is_violating=*/true);
  const Report violating = checkVariant(fields);
  ASSERT_FALSE(violating.findings.empty()) << testing::PrintToString(listMessages(violating));
  const std::string expected_id =
      fields.contains("reported-as") ? fields["reported-as"] : getRuleId(GetParam());
  for (const Finding& finding : violating.findings) {
    EXPECT_EQ(getId(finding.rule), expected_id);
    EXPECT_EQ(getName(finding.dispute), fields["dispute"]);
  }
  if (fields.contains("needed")) {
    EXPECT_EQ(violating.findings.front().needed, fields["needed"]);
  }

  const Report correct = checkVariant(loadVariant(GetParam(), /*is_violating=*/false));
  EXPECT_GT(correct.function_count, 0);
  EXPECT_THAT(listMessages(correct), IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(, RuleCase, testing::ValuesIn(listCaseNames()),
                         [](const auto& info) { return makeTestName(info.param); });

// A rule about a compiler stage, which only a bug in that stage violates.
struct StageCase {
  Rule rule;
  const FuzzTarget* target;
  const char* mcpu;
  Stage stage;
  const char* pattern;
  const char* replacement;
};

const StageCase kStageCases[] = {
    {Rule::EncWaitcnt, &kCountersTarget, "gfx1100", Stage::Assembler, "vmcnt[(]1[)]", "vmcnt(2)"},
    {Rule::MlirMean, &kCountersTarget, "gfx1200", Stage::Lower, "s.wait.storecnt",
     "s.wait.loadcnt"},
    {Rule::MlirCanon, &kBarriersTarget, "gfx942", Stage::Canonicalize, "rocdl.s.barrier .*", ""},
    {Rule::MlirText, &kWaitOpsTarget, "gfx942", Stage::Reprint, " ds.0.", " ds(1)"},
    {Rule::MmLdsbar, &kBarriersTarget, "gfx1200", Stage::Backend, "s_wait_[a-z_]*dscnt .*", ""},
    {Rule::GenValid, &kCodegenTarget, "gfx942", Stage::Backend, "s_endpgm",
     "s_no_such_instruction"},
};

using StageRule = testing::TestWithParam<StageCase>;

TEST_P(StageRule, IsViolatedOnlyWithAnInjectedBug) {
  const StageCase& stage_case = GetParam();
  BugInjectingToolchain toolchain(stage_case.stage,
                                  makeReplacement(stage_case.pattern, stage_case.replacement));
  Harness buggy_harness(toolchain, getBuiltinKnownSignatures());
  Harness correct_harness(getLinkedToolchain(), getBuiltinKnownSignatures());
  std::mt19937 random = makeRandomGenerator(1);
  for (int i = 0; i < 300; ++i) {
    const std::vector<uint8_t> input =
        replaceTarget(generateRandomInput(random, 32), getGpu(stage_case.mcpu));
    if (!std::ranges::contains(stage_case.target->checkCase(input, buggy_harness).findings,
                               stage_case.rule, &Finding::rule))
      continue;
    EXPECT_THAT(getSortedSignatures(stage_case.target->checkCase(input, correct_harness)),
                IsEmpty());
    return;
  }
  FAIL() << "no input violates the rule";
}

INSTANTIATE_TEST_SUITE_P(, StageRule, testing::ValuesIn(kStageCases), [](const auto& info) {
  return makeTestName(std::string(getId(info.param.rule)));
});

class CrashingToolchain : public ForwardingToolchain {
 public:
  llvm::Expected<BackendOutput> runBackend(const BackendJob&, llvm::Module*) override {
    return llvm::make_error<CompilerCrash>("LLVM ERROR: injected crash\n");
  }
};

TEST(GenCrashRule, IsViolatedOnlyByACrashingCompiler) {
  const Program program{{&getGpu("gfx942")}, kEmptyKernel};
  CrashingToolchain toolchain;
  Harness buggy_harness(toolchain);
  const Finding finding =
      makeCrashFinding(kCodegenTarget.checkCase(program, buggy_harness).crash.value_or(""));
  EXPECT_EQ(finding.rule, Rule::GenCrash);
  EXPECT_THAT(finding.violation.message, testing::HasSubstr("injected crash"));

  Harness correct_harness(getLinkedToolchain());
  EXPECT_TRUE(kCodegenTarget.checkCase(program, correct_harness).isComplete());
}

TEST(RuleCases, CoverEachRuleAndDispute) {
  std::set<std::string> covered = {std::string(getId(Rule::GenCrash))};
  for (const StageCase& stage_case : kStageCases) covered.emplace(getId(stage_case.rule));
  for (const std::string& name : listCaseNames()) {
    covered.insert(getRuleId(name));
    covered.insert(loadVariant(name, /*is_violating=*/true)["dispute"]);
  }
  for (const Rule rule : kRules) EXPECT_THAT(covered, testing::Contains(getId(rule)));
  for (const DisputeInfo& dispute : getDisputes()) {
    // It needs MLIR. The stored findings of tests/corpus cover it.
    if (dispute.dispute == Dispute::SummedRequest) continue;
    EXPECT_THAT(covered, testing::Contains(dispute.name));
  }
}

}  // namespace
}  // namespace waitfuzz
