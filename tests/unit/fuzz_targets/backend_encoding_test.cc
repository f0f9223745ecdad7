#include "src/fuzz_targets/backend_encoding.h"

#include <set>

#include <gmock/gmock.h>

#include "llvm/TargetParser/TargetParser.h"

#include "src/generate/requests.h"
#include "src/validate/validate_lowering.h"
#include "tests/helpers.h"

namespace waitfuzz {
namespace {

TEST(Targets, MatchLlvmTargetList) {
  llvm::SmallVector<llvm::StringRef> aliases;
  llvm::AMDGPU::fillValidArchListAMDGCN(aliases);
  std::set<std::string_view> expected;
  for (const llvm::StringRef alias : aliases) {
    expected.insert(llvm::AMDGPU::getArchNameAMDGCN(llvm::AMDGPU::parseArchAMDGCN(alias)));
  }
  std::set<std::string_view> actual;
  for (const Target& target : getTargets()) actual.insert(target.name);
  EXPECT_EQ(actual, expected);
}

void expectAgreement(const Target& target, const WaitFormat& format, unsigned stride) {
  std::vector<EncodingCase> cases;
  const unsigned mask = getFieldMask(format);
  // Enumerates the subsets of `mask`.
  unsigned subset_count = 0;
  for (unsigned immediate = mask; immediate != 0; immediate = (immediate - 1) & mask) {
    if (subset_count++ % stride == 0)
      cases.push_back({{&format, static_cast<uint16_t>(immediate)}, 1});
  }
  cases.push_back({{&format, 0}, 1});
  Harness harness(getLinkedToolchain());
  checkBackendEncoding(target, cases, harness);
  for (const Finding& finding : harness.getResult().findings) {
    ADD_FAILURE() << target.name << ": " << finding.violation.message;
  }
  EXPECT_EQ(harness.getResult().unchecked_reason, "") << target.name;
  EXPECT_EQ(harness.getVerifiedImmediates(target, format).count(), cases.size()) << format.mnemonic;
}

TEST(BackendEncoding, AgreesOnEveryImmediateOfEveryFamily) {
  for (const Family& family : getFamilies()) {
    for (const WaitFormat& format : family.getFormats()) {
      if (!format.fields.empty()) expectAgreement(getFamilyTargets(family).front(), format, 1);
    }
  }
}

TEST(BackendEncoding, AgreesOnASampleForEveryTarget) {
  for (const Target& target : getTargets()) {
    for (const WaitFormat& format : target.family->getFormats()) {
      if (!format.fields.empty()) expectAgreement(target, format, 61);
    }
  }
}

TEST(MlirEncoding, AgreesOnEveryLegacyWait) {
  int checked_count = 0;
  for (const Family& family : getFamilies()) {
    const WaitFormat& format = family.getFormats().front();
    if (format.syntax != WaitFormat::Syntax::Named) continue;
    for (int32_t vm = 0; std::cmp_less_equal(vm, family.getLimit(Counter::Vm)); ++vm) {
      std::vector<WaitRequest> requests;
      for (int32_t lgkm = 0; std::cmp_less_equal(lgkm, family.getLimit(Counter::Lgkm)); ++lgkm) {
        for (int32_t exp = 0; exp < 8; ++exp) requests.push_back({{vm, std::nullopt, lgkm, exp}});
      }
      MlirModule module = MlirModule::buildFromRequests(requests);
      kExitOnError(module.runStep(MlirStep::Lower, getFamilyTargets(family).front()));
      const std::vector<SourceOp> lowered = module.liftOps();
      for (size_t i = 0; i < requests.size(); ++i, ++checked_count) {
        const std::span<const SourceOp> ops = getOpsFromLine(lowered, kFirstRequestLine + i);
        ASSERT_EQ(ops.size(), 1);
        ASSERT_EQ(ops[0].immediate,
                  packWait(format, computeRequestedWait(family, requests[i])).immediate)
            << family.getName() << " " << toString(requests[i]);
      }
    }
  }
  EXPECT_EQ(checked_count, 3 * (1 << 11) + 3 * (1 << 13) + 3 * (1 << 15));
}

}  // namespace
}  // namespace waitfuzz
