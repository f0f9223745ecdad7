#include "src/triage/triage.h"

#include <algorithm>
#include <cstdlib>
#include <map>

#include <gmock/gmock.h>

#include "src/campaign/schedule.h"
#include "src/reduce/reduce_input.h"
#include "src/support/files.h"
#include "src/support/process.h"
#include "src/toolchain/tools.h"
#include "src/triage/known_findings.h"
#include "tests/helpers.h"
#include "tests/unit/bug_injecting_toolchain.h"

namespace waitfuzz {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

TEST(Signature, MatchesOnlySignaturesWithAllItsAttributes) {
  const Signature signature = Signature::parseSignature("key+a+b");
  EXPECT_EQ(signature.toString(), "key+a+b");
  EXPECT_TRUE(signature.matchesSignature({"key", {"a", "b", "c"}}));
  EXPECT_TRUE(signature.matchesSignature({"key", {"a"}, {"b"}}));
  EXPECT_FALSE(signature.matchesSignature({"key", {"a", "c"}}));
  EXPECT_FALSE(signature.matchesSignature({"other", {"a", "b"}}));
}

TEST(KnownFindings, ApplyOnlyToListedReleases) {
  const std::vector<KnownFinding> known_findings = kExitOnError(parseKnownFindings(
      R"({"version": 1, "findings": [{"signature": "old", "releases": [18]},
          {"signature": "now", "releases": [21, 22]}, {"signature": "any"}]})",
      "k.json"));
  ASSERT_EQ(known_findings.size(), 2);
  EXPECT_EQ(known_findings[0].bug_name, "now");
}

TEST(KnownFindings, RejectInvalidFiles) {
  EXPECT_THAT(getErrorMessage(parseKnownFindings("{", "k.json")), HasSubstr("k.json: not JSON"));
  EXPECT_THAT(getErrorMessage(parseKnownFindings(R"({"version": 2})", "k")),
              HasSubstr("format version 2"));
  EXPECT_THAT(getErrorMessage(parseKnownFindings(R"({"version": 1, "findings": [{}]})", "k")),
              HasSubstr("signature"));
  EXPECT_THAT(getErrorMessage(parseKnownFindings(std::string(1 << 20, '['), "k")),
              HasSubstr("nests deeper"));
}

bool hasMarkerByte(Bytes bytes) {
  return std::ranges::any_of(bytes.subspan(Input::kHeaderSize),
                             [](uint8_t b) { return b == 0x21; });
}

TEST(ReduceInput, KeepsOnlyRequiredBytes) {
  std::mt19937 random = makeRandomGenerator(1);
  for (int i = 0; i < 50; ++i) {
    std::vector<uint8_t> input = generateRandomInput(random, 100);
    input.back() = 0x21;
    const std::vector<uint8_t> reduced_input = reduceInput(input, hasMarkerByte);
    ASSERT_EQ(reduced_input.size(), Input::kHeaderSize + Input::kRecordSize);
    ASSERT_EQ(std::ranges::count(reduced_input, 0), reduced_input.size() - 1);
  }
}

TEST(ReduceInput, ContinuesAfterPredicateCrash) {
  std::mt19937 random = makeRandomGenerator(2);
  std::vector<uint8_t> input = generateRandomInput(random, 20);
  input.back() = 0x21;
  const auto abort_without_marker = [](Bytes bytes) {
    if (!hasMarkerByte(bytes)) std::abort();
    return true;
  };
  EXPECT_EQ(kExitOnError(reduceInputIsolated(input, abort_without_marker, std::chrono::minutes(1))),
            reduceInput(input, hasMarkerByte));
}

class TriageTest : public testing::Test {
 protected:
  // Triages an input that reproduces the injected bug.
  void triageInjectedBug(Toolchain& stock_toolchain) {
    std::mt19937 random = makeRandomGenerator(3);
    const std::vector<KnownFinding> known_findings = getBuiltinKnownFindings();
    Triage triage(kCountersTarget, store_, known_findings, &getGpu("gfx1200"), buggy_toolchain_,
                  stock_toolchain);
    std::vector<uint8_t> input = generateRandomInput(random, 200);
    // Excludes operands that the target lacks, since the lowering may reject such a request.
    for (size_t i = 0; i < input.size(); i += Input::kRecordSize) input[i] = 0;
    EXPECT_TRUE(kExitOnError(triage.triageCase(input, 1.5)));
  }

  static std::vector<std::string> loadStoredSignatures(const std::string& directory) {
    std::vector<std::string> signatures;
    for (const StoredFinding& finding : kExitOnError(loadStoredFindings(directory)))
      signatures.push_back(finding.signature);
    return signatures;
  }

  FindingStore store_{createTestDirectory()};
  BugInjectingToolchain buggy_toolchain_{Stage::Lower, [](const std::string& text, const Family&) {
                                           return replaceAll(text, "rocdl.s.wait.dscnt .*",
                                                             [](auto) { return ""; });
                                         }};
};

TEST_F(TriageTest, StoresOneReducedFindingPerSignature) {
  triageInjectedBug(buggy_toolchain_);
  const StoredFinding finding =
      kExitOnError(loadStoredFinding(store_.getConfirmedDirectory() + "/weak-dscnt+ds"));
  EXPECT_EQ(std::ranges::count(finding.program.text, '\n'), 4) << finding.program.text;
  EXPECT_EQ(finding.discovery_seconds, 1.5);
  EXPECT_EQ(finding.line, 2);
  EXPECT_THAT(loadStoredSignatures(store_.getUnconfirmedDirectory()), IsEmpty());
}

TEST_F(TriageTest, DoesNotConfirmFindingThatStockToolsDoNotReproduce) {
  triageInjectedBug(getStockToolchain());
  EXPECT_THAT(loadStoredSignatures(store_.getUnconfirmedDirectory()),
              testing::Contains("weak-dscnt+ds"));
  EXPECT_THAT(loadStoredSignatures(store_.getConfirmedDirectory()),
              testing::Not(testing::Contains("weak-dscnt+ds")));
}

TEST_F(TriageTest, RecheckMovesFindingThatNoLongerReproduces) {
  triageInjectedBug(buggy_toolchain_);
  kExitOnError(store_.replayFindings());
  EXPECT_THAT(loadStoredSignatures(store_.getGoneDirectory()),
              testing::ElementsAre("weak-dscnt+ds"));
  EXPECT_THAT(loadStoredSignatures(store_.getConfirmedDirectory()),
              testing::Contains("strong-request+past-limit"));
}

TEST(FindingStore, KeepsOneFindingForEachBug) {
  const FindingStore store(createTestDirectory());
  const Program program{{&getGpu("gfx900")}, "text"};
  const auto add_finding = [&](const char* signature, const char* bug, double seconds) {
    const Finding finding{.rule = Rule::HazRaw,
                          .violation = makeProgramNote(1, "message"),
                          .signature = Signature::parseSignature(signature),
                          .output = {Language::Assembly, "s_endpgm\n"}};
    StoredFinding stored_finding = makeStoredFinding(finding, kCodegenTarget, program);
    stored_finding.bug_name = bug;
    stored_finding.discovery_seconds = seconds;
    kExitOnError(store.addFinding(stored_finding, finding, {}));
  };
  add_finding("key+a+b", "narrow", 1);
  add_finding("key+c", "another", 2);
  add_finding("key+a", "broad", 3);
  add_finding("other", "another", 4);
  const std::vector<StoredFinding> findings =
      kExitOnError(loadStoredFindings(store.getConfirmedDirectory()));
  EXPECT_THAT(findings, testing::ElementsAre(testing::Field(&StoredFinding::signature, "key+a"),
                                             testing::Field(&StoredFinding::signature, "key+c")));
  EXPECT_EQ(findings.at(0).discovery_seconds, 1);
  EXPECT_EQ(kExitOnError(store.loadSignatures()).size(), 4);
}

TEST(KnownFindings, MatchByCrashMessageOrVariant) {
  const std::vector<KnownFinding> known_findings = kExitOnError(parseKnownFindings(
      R"({"version": 1, "findings": [{"signature": "crash+a", "crash": "isel: x", "variants": ["crash+b"]}]})",
      "k"));
  EXPECT_NE(findKnownFinding(known_findings, {"crash", {"b"}}, "other"), nullptr);
  EXPECT_NE(findKnownFinding(known_findings, {"crash", {"c"}}, "isel: x"), nullptr);
  EXPECT_EQ(findKnownFinding(known_findings, {"crash", {"c"}}, "isel: y"), nullptr);
}

TEST(Schedule, AllocatesTimeByWeight) {
  for (unsigned job_count = 1; job_count < 20; ++job_count) {
    std::map<const FuzzTarget*, double> time_by_target;
    for (unsigned job_index = 0; job_index < job_count; ++job_index) {
      double start = 0;
      for (const TimeSlice& slice : computeTimeSlices(getFuzzTargets(), job_index, job_count)) {
        time_by_target[slice.target] +=
            slice.end_fraction - std::exchange(start, slice.end_fraction);
      }
      ASSERT_EQ(start, 1);
    }
    for (const FuzzTarget* target : getFuzzTargets()) {
      EXPECT_NEAR(time_by_target[target] / target->weight,
                  time_by_target[&kPassTarget] / kPassTarget.weight, 1e-9);
    }
  }
}

TEST(Process, QuotedArgumentsRoundTripThroughShell) {
  const std::string argument = "a b'c\"$(d);`e`\\\n*";
  EXPECT_EQ(kExitOnError(runTool({"/bin/sh", "-c", toShell({"printf", "%s", argument})}, "")),
            argument);
}

TEST(Process, DistinguishesCrashFromErrorExit) {
  for (const auto& [script, is_crash] : {std::pair("kill -SEGV $$", true), {"exit 1", false}}) {
    llvm::Error error = runTool({"/bin/sh", "-c", script}, "").takeError();
    EXPECT_EQ(error.isA<CompilerCrash>(), is_crash);
    llvm::consumeError(std::move(error));
  }
}

}  // namespace
}  // namespace waitfuzz
