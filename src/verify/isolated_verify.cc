#include "src/verify/isolated_verify.h"

#include <array>
#include <utility>

#include "src/program/source_reader.h"
#include "src/support/child_process.h"
#include "src/support/files.h"

namespace waitfuzz {
namespace {

// These may hold any bytes, which a JSON string cannot, so they leave the child in files.
constexpr std::array kTextMembers = {&VerifyOutput::report, &VerifyOutput::messages,
                                     &VerifyOutput::assembly};

VerifyOutput renderReport(const Report& report, ReportFormat format, bool strict) {
  VerifyOutput output{
      .status = computeExitStatus(report, strict),
      .has_failed = !report.errors.empty() || report.countFindings(Level::Crash) != 0};
  llvm::raw_string_ostream out(output.report);
  llvm::raw_string_ostream messages(output.messages);
  printReport(report, format, out, messages);
  return output;
}

llvm::Expected<VerifyOutput> verifyInChild(const VerifyRequest& request, ReportFormat format) {
  const std::array<MemoryFile, kTextMembers.size()> files;
  llvm::Expected<IsolatedResult> result = runIsolated([&]() -> llvm::Expected<llvm::json::Value> {
    std::string assembly;
    VerifyOutput output = renderReport(verifyFile(request, assembly), format, request.strict);
    if (!request.assembly_path.empty()) output.assembly = std::move(assembly);
    for (const auto [file, member] : llvm::zip(files, kTextMembers)) {
      if (llvm::Error error = file.writeContents(output.*member)) return error;
    }
    return llvm::json::Object{{"status", std::to_underlying(output.status)},
                              {"has_failed", output.has_failed}};
  });
  if (!result) return result.takeError();
  if (result->crash_output)
    return renderReport(describeCrash(request, *result->crash_output), format, request.strict);
  const llvm::json::Object& json = *result->value.getAsObject();
  VerifyOutput output{static_cast<ExitStatus>(*json.getInteger("status")),
                      *json.getBoolean("has_failed")};
  for (const auto [file, member] : llvm::zip(files, kTextMembers)) {
    if (llvm::Error error = file.readContents().moveInto(output.*member)) return error;
  }
  return output;
}

}  // namespace

llvm::Expected<VerifyOutput> verifyIsolated(VerifyRequest request, ReportFormat format) {
  llvm::Expected<VerifyOutput> output = verifyInChild(request, format);
  if (!output || !output->has_failed || !hasRunPassFlag(request.options)) return output;
  // With -run-pass, a failure of a later pass is not what the user asked about.
  request.runs_named_passes_only = true;
  return verifyInChild(request, format);
}

}  // namespace waitfuzz
