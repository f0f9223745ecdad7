#include "src/triage/case_loader.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include "src/fuzz_targets/batch.h"
#include "src/lift/container.h"
#include "src/program/source_reader.h"
#include "src/report/report.h"
#include "src/support/files.h"
#include "src/support/format.h"
#include "src/toolchain/compilation.h"
#include "src/toolchain/tools.h"
#include "src/triage/known_findings.h"
#include "src/triage/store.h"

namespace waitfuzz {
namespace {

const FuzzTarget* findTargetByFuzzerName(llvm::StringRef text) {
  for (const FuzzTarget* target : getFuzzTargets()) {
    if (text.contains(std::string(target->name) + "_fuzzer")) return target;
  }
  return nullptr;
}

// Returns the fuzz target of the raw input at `path`, or null. ClusterFuzz includes the binary's
// name in the file name. A campaign has a directory for each target, or prefixes the file name with
// the target. AFL++ stores its command line next to crashes/.
const FuzzTarget* inferTargetFromPath(llvm::StringRef path) {
  namespace paths = llvm::sys::path;
  const llvm::StringRef parent_directory = paths::parent_path(path);
  const std::string command_line =
      llvm::expectedToOptional(
          readFile((parent_directory.empty() ? "." : parent_directory).str() + "/../cmdline"))
          .value_or("");
  for (const FuzzTarget* target :
       {findTargetByFuzzerName(path), findFuzzTarget(paths::filename(parent_directory)),
        findFuzzTarget(paths::filename(path).split('-').first),
        findTargetByFuzzerName(command_line)}) {
    if (target != nullptr) return target;
  }
  return nullptr;
}

// An engine's input almost never consists of several lines of printable characters.
bool isText(llvm::StringRef bytes) {
  return bytes.size() >= 32 && bytes.contains('\n') && llvm::json::isUTF8(bytes) &&
         llvm::all_of(bytes, [](char c) {
           return llvm::isPrint(c) || llvm::isSpace(c) || !llvm::isASCII(c);
         });
}

// An engine saves the input that a batch was derived from, not the batch input that failed.
std::vector<uint8_t> findFailingBatchInput(const FuzzTarget& target,
                                           const std::vector<uint8_t>& input) {
  if (!usesExternalBatches(target, getTestedToolchain())) return input;
  Harness harness(getTestedToolchain(), getBuiltinKnownSignatures());
  const std::vector<uint8_t> failing_input =
      checkBatch(target, makeExternalBatch(target, input), harness).input;
  return failing_input.empty() ? input : failing_input;
}

}  // namespace

std::string Case::formatPrefix() const {
  return std::format("{} ({}, {}): ", replaceControlCharacters(path), target->name,
                     program.options.target->name);
}

llvm::Expected<CaseLoader> CaseLoader::createLoader(std::vector<const FuzzTarget*> targets,
                                                    CompileOptions overrides) {
  // MIR is run through the wait pass only, which is what LLVM's tests of that pass request.
  for (const std::string& pass : takeRunPasses(overrides)) {
    if (pass != kWaitPass) {
      return llvm::createStringError("-run-pass=" + pass + ": a case runs only " + kWaitPass +
                                     ". `waitfuzz verify` takes other passes");
    }
  }
  std::erase_if(overrides.flags,
                [](llvm::StringRef flag) { return flag.ltrim('-') == "verify-machineinstrs"; });
  for (const std::string& flag : overrides.flags) {
    if (!canStoreFlag(flag))
      return llvm::createStringError(
          flag +
          " cannot be part of a finding, whose flags start with -amdgpu- or -structurizecfg-");
  }
  return CaseLoader(std::move(targets), std::move(overrides));
}

void CaseLoader::forEachCase(const std::string& path,
                             llvm::function_ref<void(llvm::Expected<Case>)> callback) const {
  if (!llvm::sys::fs::is_directory(path) || isFindingDirectory(path)) {
    llvm::Expected<std::vector<Case>> cases = loadCases(path);
    if (!cases) return callback(cases.takeError());
    for (Case& loaded : *cases) callback(std::move(loaded));
    return;
  }
  // For example AFL++'s crashes/, or a campaign's findings/.
  std::vector<std::string> entries = listDirectory(path);
  std::erase_if(entries, [](const std::string& entry) {
    const llvm::StringRef name = llvm::sys::path::filename(entry);
    return name.starts_with(".") || name == "README.txt" ||
           !(llvm::sys::fs::is_regular_file(entry) || isFindingDirectory(entry));
  });
  if (entries.empty())
    callback(llvm::createStringError(path + ": contains no finding.json, and no cases"));
  for (const std::string& entry : entries) forEachCase(entry, callback);
}

llvm::Expected<std::vector<Case>> CaseLoader::loadCases(const std::string& path) const {
  if (llvm::sys::fs::is_directory(path)) return loadFindingCase(path);
  llvm::Expected<std::string> bytes = readFile(path);
  if (!bytes) return bytes.takeError();
  const std::string parent = llvm::sys::path::parent_path(path).str();
  const std::string directory = parent.empty() ? "." : parent;
  const llvm::StringRef name = llvm::sys::path::filename(path);
  // Any other file in a finding directory is compiled with that finding's options.
  std::optional<StoredFinding> finding;
  if (path != "-" && isFindingDirectory(directory)) {
    if (llvm::Error error = loadStoredFinding(directory).moveInto(finding)) return error;
    if (name == "finding.json" || name == finding->target->getProgramFileName())
      return loadFindingCase(directory);
  }
  const std::string extension = llvm::sys::path::extension(path).lower();
  const std::string text = llvm::expectedToOptional(decodeText(*bytes, path)).value_or(*bytes);
  const std::optional<Language> language = findLanguage(path);
  if (llvm::is_contained({Language::Ir, Language::Mir, Language::Mlir}, language) ||
      llvm::identify_magic(*bytes) == llvm::file_magic::bitcode ||
      (!text.contains('\0') && extension != ".md" && looksLikeSource(text)))
    return loadProgramCase(path, *bytes, finding);
  if (language == Language::Bitcode || language == Language::Assembly || extension == ".json" ||
      isContainer(*bytes) || (isText(*bytes) && targets_.empty())) {
    return llvm::createStringError(path +
                                   ": a case is a finding directory, an engine's raw input, or a "
                                   ".ll or .mir file, and this is neither");
  }
  return loadRawCases(path, *bytes, finding ? finding->target : inferTargetFromPath(path));
}

llvm::Expected<std::vector<Case>> CaseLoader::loadRawCases(
    const std::string& path, llvm::StringRef bytes, const FuzzTarget* inferred_target) const {
  if (targets_.empty() && inferred_target == nullptr) {
    return llvm::createStringError(path +
                                   ": each fuzz target decodes this input to a different "
                                   "program. Specify its fuzz target, as in --target pass");
  }
  std::vector<uint8_t> input(bytes.begin(), bytes.end());
  input.resize(std::max(input.size(), Input::kHeaderSize));
  if (overrides_.target != nullptr) input = replaceTarget(input, *overrides_.target);
  std::vector<Case> cases;
  for (const FuzzTarget* target : targets_.empty() ? std::vector{inferred_target} : targets_) {
    const std::vector<uint8_t> own = findFailingBatchInput(*target, input);
    Case& added = cases.emplace_back(Case{path, target, target->decode_input(Input(own)), own});
    // If the options were overridden, the raw input no longer determines the case.
    if (std::exchange(added.program.options, applyOverrides(added.program.options)) !=
        added.program.options)
      added.input.clear();
  }
  return cases;
}

// Returns `options` with the command-line options applied.
CompileOptions CaseLoader::applyOverrides(CompileOptions options) const {
  if (overrides_.target != nullptr &&
      std::exchange(options.target, overrides_.target)->family != overrides_.target->family)
    options.features.clear();
  if (!overrides_.features.empty()) options.addFeature(overrides_.features);
  if (!overrides_.triple.empty()) options.triple = overrides_.triple;
  if (overrides_.opt_level != CompileOptions().opt_level) options.opt_level = overrides_.opt_level;
  options.global_isel |= overrides_.global_isel;
  llvm::append_range(options.flags, overrides_.flags);
  return options;
}

llvm::Expected<std::vector<Case>> CaseLoader::loadFindingCase(const std::string& directory) const {
  llvm::Expected<StoredFinding> record = loadStoredFinding(directory);
  if (!record) return record.takeError();
  record->program.options = applyOverrides(record->program.options);
  return std::vector<Case>{
      {directory, record->target, record->program, {}, record->getParsedSignature()}};
}

llvm::Expected<std::vector<Case>> CaseLoader::loadProgramCase(
    const std::string& path, llvm::StringRef bytes,
    const std::optional<StoredFinding>& finding) const {
  const auto make_error = [&](const std::string& reason) {
    return llvm::createStringError(path + ": " + reason);
  };
  llvm::Expected<SourceText> source = parseSource(path, bytes);
  if (!source) return make_error(llvm::toString(source.takeError()));
  if (source->language == Language::Bitcode)
    return make_error("is bitcode. Convert it to text with llvm-dis");
  const FuzzTarget* target = findFuzzTarget(source->language);
  if (source->language == Language::Mlir) {
    if (!finding || finding->target->language != Language::Mlir)
      return make_error("MLIR is a case only in a finding's directory. Use `waitfuzz verify`");
    target = finding->target;
  }
  llvm::Expected<CompileOptions> compile_options = completeCompileOptions(
      *source, finding ? applyOverrides(finding->program.options) : overrides_,
      getSelectedTools().compiler.has_value());
  if (!compile_options) return make_error(llvm::toString(compile_options.takeError()));
  return std::vector<Case>{{path,
                            target,
                            {*compile_options,
                             std::move(source->text),
                             {std::string(compile_options->getFamily().getName())}}}};
}

}  // namespace waitfuzz
