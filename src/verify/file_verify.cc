#include "src/verify/file_verify.h"

#include <array>
#include <set>

#include "llvm/ADT/StringExtras.h"

#include "src/program/request_program.h"
#include "src/program/source_reader.h"
#include "src/support/child_process.h"
#include "src/support/files.h"
#include "src/support/format.h"
#include "src/toolchain/gpu_pipeline.h"
#include "src/toolchain/tools.h"
#include "src/validate/validate_compilation.h"
#include "src/validate/validate_lowering.h"
#include "src/validate/validate_mlir_waits.h"
#include "src/validate/validate_wait_pass.h"

namespace waitfuzz {
namespace {

std::string getDisplayName(const VerifyRequest& request) {
  return request.path == "-" ? "<stdin>" : request.path;
}

class Verifier {
 public:
  Verifier(const VerifyRequest& request, const SourceText& source, const CompileOptions& options,
           Toolchain& toolchain)
      : request_(request),
        text_(source),
        program_document_(source.name,
                          source.language == Language::Bitcode ? llvm::StringRef() : source.text),
        options_(options),
        named_passes_(takeRunPasses(options_)),
        toolchain_(toolchain) {}

  llvm::Expected<Report> buildReport() {
    llvm::Error error = verifyByLanguage();
    if (error && !error.isA<CompilerCrash>()) return error;
    if (error) report_.appendReport(describeCrash(request_, llvm::toString(std::move(error))));
    for (Finding& finding : report_.findings) finding.mcpu = options_.target->name;
    report_.gpus.emplace(options_.target->name);
    if (report_.function_count == 0 && report_.findings.empty() && report_.unchecked.empty() &&
        report_.errors.empty())
      return llvm::createStringError("defines no function");
    return std::move(report_);
  }

  const std::string& getAssembly() const { return assembly_; }

 private:
  llvm::Error verifyByLanguage() {
    if (text_.language == Language::Mlir) return verifyMlir();
    const bool is_mir = text_.language == Language::Mir;
    if (request_.runs_named_passes_only && is_mir &&
        named_passes_ == std::vector<std::string>{kWaitPass})
      return verifyWaitPass();
    const bool has_start = llvm::any_of(
        options_.flags, [](llvm::StringRef flag) { return flag.ltrim('-').starts_with("start-"); });
    if (!named_passes_.empty() || (is_mir && !has_start))
      options_.flags.push_back("-start-before=" +
                               (named_passes_.empty() ? kLegalizerPass : named_passes_.front()));
    return request_.runs_named_passes_only ? runNamedPasses()
                                           : verifyProgram(text_.text, "assembly");
  }

  // Returns a timeout in seconds, far above the normal compile time of `program`.
  static unsigned getTimeout(llvm::StringRef program) {
    return size_t{3} * kDefaultTimeoutSeconds + program.size() / 5000;
  }

  // The output of the wait pass can be checked without the passes after it.
  llvm::Error verifyWaitPass() {
    llvm::Expected<WaitPassResult> result = [&] {
      const ScopedTimeout timeout(toolchain_.getInProcessTimeout(getTimeout(text_.text)));
      return validateWaitPass(Program{options_, text_.text}, toolchain_, getValidationOptions());
    }();
    if (result.errorIsA<CompilerCrash>() || result.errorIsA<UnreadableProgram>())
      return result.takeError();
    if (!result) return addUnchecked(llvm::toString(result.takeError()));
    for (FunctionResult& function : result->functions) {
      for (Finding& finding : function.findings) {
        finding = result->resolveLines(std::move(finding), function, result->input_text);
        assembly_ = std::exchange(finding.output, {}).text;
      }
    }
    addFunctions(result->functions, "MIR after the pass");
    return result->input_text == text_.text ? llvm::Error::success()
                                            : addUnchecked("it uses an unsupported feature");
  }

  llvm::Error runNamedPasses() {
    options_.flags.push_back("-stop-after=" + named_passes_.back());
    const ScopedTimeout timeout(toolchain_.getInProcessTimeout(getTimeout(text_.text)));
    llvm::Expected<BackendOutput> output = toolchain_.runBackend(makeJob(text_.text), nullptr);
    if (!output) return output.takeError();
    return addUnchecked(
        "the passes after those named by -run-pass fail, so there is no final code");
  }

  // The rest of the file needs other passes, so each request is lowered alone.
  std::optional<std::vector<SourceOp>> lowerRequest(const SourceOp& request) {
    const std::optional<MlirModule> module = llvm::expectedToOptional(toolchain_.runMlirStep(
        MlirModule::buildFromRequests({&request.request, 1}), MlirStep::Lower, *options_.target));
    if (!module) return std::nullopt;
    const std::vector<SourceOp> ops = module->liftOps();
    return std::vector(std::from_range, getOpsFromLine(ops, kFirstRequestLine));
  }

  llvm::Error verifyMlir() {
    std::array<LoweredMlir, 2> forms;
    for (const bool canonicalize : {false, true}) {
      if (llvm::Error error = lowerMlir(text_.text, *options_.target, canonicalize)
                                  .moveInto(forms[canonicalize ? 1 : 0]))
        return error;
    }
    MlirWaitResult wait_result =
        validateMlirWaits(options_.getFamily(), forms[0].ops, forms[1].ops,
                          [&](const SourceOp& request) { return lowerRequest(request); });
    for (const WaitSequence& sequence : wait_result.sequences)
      report_.obligation_count += sequence.waits.size();
    for (Finding& finding : llvm::concat<Finding>(wait_result.lowering_findings,
                                                  wait_result.canonicalization_findings))
      addFinding(std::move(finding), "", program_document_);
    lines_are_known_ = false;
    for (const std::string& module : forms[0].modules) {
      if (llvm::Error error = verifyProgram(module, "assembly")) return error;
    }
    counts_functions_ = false;  // The canonicalized modules have the same functions.
    for (const std::string& module : forms[1].modules) {
      if (llvm::is_contained(forms[0].modules, module)) continue;
      previous_signatures_.merge(signatures_);
      if (llvm::Error error = verifyProgram(module, "assembly after --canonicalize")) return error;
    }
    return llvm::Error::success();
  }

  llvm::Error verifyProgram(llvm::StringRef program, const std::string& member) {
    llvm::Expected<Compilation> compilation = [&] {
      const ScopedTimeout timeout(toolchain_.getInProcessTimeout(getTimeout(program)));
      return compileProgram(makeJob(program), toolchain_);
    }();
    if (!compilation) return compilation.takeError();
    // The assembly of each GPU module of an MLIR file is appended to that of the last.
    first_line_ = llvm::StringRef(assembly_).count('\n');
    assembly_ += compilation->output.assembly;
    auto functions = validateCompilation(*compilation, getValidationOptions());
    if (!functions)
      return llvm::createStringError("the compiler's output does not assemble:\n" +
                                     llvm::toString(functions.takeError()));
    addFunctions(*functions, member);
    return llvm::Error::success();
  }

  BackendJob makeJob(llvm::StringRef program) const {
    return {program, text_.language == Language::Mir, options_, "", getTimeout(program)};
  }

  ValidationOptions getValidationOptions() const {
    return {.reports_slack = request_.slack, .strict = request_.strict};
  }

  llvm::Error addUnchecked(llvm::StringRef reason) {
    report_.unchecked.push_back({{{text_.name}, reason.trim().str()}});
    return llvm::Error::success();
  }

  // `member` names the output in the report if the user has not saved it.
  void addFunctions(llvm::MutableArrayRef<FunctionResult> functions, const std::string& member) {
    const bool is_saved = !request_.assembly_path.empty();
    const SourceDocument output(is_saved ? request_.assembly_path : text_.name, assembly_,
                                is_saved ? "" : member);
    for (FunctionResult& function : functions) {
      if (counts_functions_) {
        ++report_.function_count;
        report_.instruction_count += function.instruction_count;
        report_.obligation_count +=
            function.checked_obligation_count + function.unchecked_reasons.size();
      }
      for (const std::string& reason : function.unchecked_reasons)
        report_.unchecked.push_back({{{text_.name}, reason}, function.name});
      for (Finding& finding : function.findings)
        addFinding(std::move(finding), function.name, output);
    }
  }

  void addFinding(Finding finding, const std::string& function_name, const SourceDocument& output) {
    const std::string signature = finding.signature.toString();
    // The canonical form is reported only where it differs from the plain form.
    if (previous_signatures_.contains({function_name, signature})) return;
    signatures_.emplace(function_name, signature);
    finding.function = function_name;
    finding.similarity_key = finding.level == Level::Note
                                 ? std::to_string(report_.findings.size())
                                 : std::format("{} {}", getId(finding.rule), finding.signature.key);
    if (!lines_are_known_) {
      // The lines are those of the LLVM IR that the user's MLIR was translated to.
      std::erase_if(finding.notes, [](const Note& note) {
        return note.location.document == Document::Program && note.location.line != 0;
      });
      if (finding.violation.location.document == Document::Program)
        finding.violation.location.line = 0;
    }
    remapOutputLines(finding, [&](uint32_t line) { return first_line_ + line; });
    attachSources(finding, program_document_, output);
    report_.findings.push_back(std::move(finding));
  }

  const VerifyRequest& request_;
  const SourceText& text_;
  SourceDocument program_document_;
  CompileOptions options_;
  std::vector<std::string> named_passes_;
  Toolchain& toolchain_;
  std::string assembly_;
  uint32_t first_line_ = 0;
  bool lines_are_known_ = true;
  bool counts_functions_ = true;
  std::set<std::pair<std::string, std::string>> signatures_;
  std::set<std::pair<std::string, std::string>> previous_signatures_;
  Report report_;
};

llvm::Expected<Report> verifySource(const VerifyRequest& request, std::string& assembly) {
  llvm::Expected<SourceText> source = readSource(request.path);
  if (!source) return source.takeError();
  llvm::Expected<CompileOptions> options =
      completeCompileOptions(*source, request.options, getSelectedTools().compiler.has_value());
  if (!options) return options.takeError();
  Verifier verifier(request, *source, *options, getTestedToolchain());
  llvm::Expected<Report> report = verifier.buildReport();
  assembly = verifier.getAssembly();
  if (!report) return report;
  if (const Target* requested = request.options.target;
      requested != nullptr && requested != options->target) {
    report->warnings.push_back(
        std::format("{}: is compiled for its own target {}, though --mcpu is {}", source->name,
                    options->target->name, requested->name));
  }
  if (getBaselineToolchain() == nullptr || report->findings.empty()) return report;
  llvm::Expected<Report> baseline =
      Verifier(request, *source, *options, *getBaselineToolchain()).buildReport();
  if (!baseline)
    return llvm::createStringError("with the baseline compiler: " +
                                   llvm::toString(baseline.takeError()));
  std::set<std::pair<std::string, std::string>> baseline_findings;
  for (const Finding& finding : baseline->findings)
    baseline_findings.emplace(finding.function, finding.similarity_key);
  for (Finding& finding : report->findings) {
    if (finding.level == Level::Note ||
        !baseline_findings.contains({finding.function, finding.similarity_key}))
      continue;
    finding.level = Level::Note;
    finding.violation.message += ", as with the baseline";
  }
  return report;
}

}  // namespace

Report verifyFile(const VerifyRequest& request, std::string& assembly) {
  llvm::Expected<Report> report = verifySource(request, assembly);
  if (report) return std::move(*report);
  return {.errors = {getDisplayName(request) + ": " +
                     llvm::StringRef(llvm::toString(report.takeError())).rtrim().str()}};
}

Report describeCrash(const VerifyRequest& request, llvm::StringRef output) {
  const std::string name = getDisplayName(request);
  const std::string summary = extractCrashSummary(output);
  // With -verify-machineinstrs, the report names the pass whose output is wrong.
  if (output.contains("Bad machine code") && !output.contains("# After ") &&
      findLanguage(request.path) == Language::Mir)
    return {.errors = {name + ": fails the machine verifier: " + summary}};
  // SelectionDAG reports this error for an intrinsic that the GPU does not support.
  if (summary.contains("Cannot select: intrinsic"))
    return {.errors = {name + ": uses an intrinsic that its GPU does not support: " + summary}};
  Finding finding = makeCrashFinding(output);
  finding.violation.location.file = name;
  return {.findings = {std::move(finding)}};
}

}  // namespace waitfuzz
