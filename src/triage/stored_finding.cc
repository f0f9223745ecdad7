#include "src/triage/stored_finding.h"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include "llvm/TargetParser/Triple.h"

#include "src/reduce/edits.h"
#include "src/support/files.h"
#include "src/support/format.h"
#include "src/toolchain/tools.h"
#include "src/triage/bug_report.h"
#include "src/triage/finding_text.h"
#include "src/triage/lit_test.h"
#include "src/triage/stored_json.h"

namespace waitfuzz {
namespace {

constexpr const char* kFindingFile = "finding.json";
// The JSON members that are omitted if they are empty.
constexpr std::pair<llvm::StringLiteral, std::string StoredFinding::*> kOptionalStringMembers[] = {
    {"bug", &StoredFinding::bug_name},
    {"pass", &StoredFinding::blamed_pass},
    {"crash", &StoredFinding::crash_id},
    {"title", &StoredFinding::title},
    {"upstream", &StoredFinding::upstream}};

std::string getDirectoryName(const std::string& signature) {
  constexpr size_t kMaxLength = 120;
  if (signature.size() <= kMaxLength) return signature;
  return signature.substr(0, kMaxLength) + "-" + llvm::utohexstr(llvm::xxh3_64bits(signature));
}

}  // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage): LLVM's mapper finds it by its argument's namespace.
bool fromJSON(const llvm::json::Value& value, CompilerResult& compiler_result,
              llvm::json::Path path) {
  llvm::json::ObjectMapper json(value, path);
  return json && json.map("release", compiler_result.release) &&
         json.map("result", compiler_result.result) &&
         json.mapOptional("path", compiler_result.path) &&
         json.mapOptional("role", compiler_result.role);
}

Signature StoredFinding::getParsedSignature() const {
  Signature parsed_signature = Signature::parseSignature(signature);
  parsed_signature.context = context_attributes;
  parsed_signature.context.emplace(program.options.getFamily().getName());
  return parsed_signature;
}

void StoredFinding::copyFindingDetails(const Finding& finding) {
  const Location& location = finding.violation.location;
  level = finding.level;
  rule = getId(finding.rule);
  message = finding.violation.message;
  file = location.document == Document::Program ? target->getProgramFileName()
                                                : finding.output.getFileName();
  line = static_cast<int>(location.line);
  needed = finding.needed;
}

StoredFinding makeStoredFinding(const Finding& finding, const FuzzTarget& target,
                                const Program& program) {
  StoredFinding stored_finding{
      .target = &target, .program = program, .signature = finding.signature.toString()};
  stored_finding.copyFindingDetails(finding);
  return stored_finding;
}

std::string formatBlameAndResults(const StoredFinding& stored_finding) {
  std::string text =
      stored_finding.blamed_pass.empty() ? "" : "pass: " + stored_finding.blamed_pass + "\n";
  for (const CompilerResult& compiler_result : stored_finding.compiler_results)
    text += std::format("LLVM {}{}{}: {}\n", compiler_result.release,
                        compiler_result.path.empty() ? "" : " at ", compiler_result.path,
                        compiler_result.result);
  return text;
}

llvm::json::Object toJson(const StoredFinding& stored_finding) {
  llvm::json::Array compilers;
  for (const CompilerResult& compiler_result : stored_finding.compiler_results)
    compilers.push_back(llvm::json::Object{{"release", toJsonString(compiler_result.release)},
                                           {"result", toJsonString(compiler_result.result)},
                                           {"path", toJsonString(compiler_result.path)},
                                           {"role", toJsonString(compiler_result.role)}});
  llvm::json::Object json{{"signature", toJsonString(stored_finding.signature)},
                          {"level", std::string(getName(stored_finding.level))},
                          {"rule", toJsonString(stored_finding.rule)},
                          {"message", toJsonString(stored_finding.message)},
                          {"file", toJsonString(stored_finding.file)},
                          {"line", stored_finding.line},
                          {"needed", toJsonString(stored_finding.needed)},
                          {"target", std::string(stored_finding.target->name)},
                          {"mcpu", std::string(stored_finding.program.options.target->name)},
                          {"seconds", std::round(stored_finding.discovery_seconds * 8) / 8},
                          {"operations", countOperations(stored_finding.program.text)},
                          {"reduce_seconds", std::round(stored_finding.reduce_seconds * 64) / 64},
                          {"compilers", std::move(compilers)}};
  for (const auto& [name, member] : kOptionalStringMembers) {
    if (!(stored_finding.*member).empty()) json[name] = toJsonString(stored_finding.*member);
  }
  return json;
}

llvm::Error writeStoredFinding(const std::string& parent_directory,
                               const StoredFinding& stored_finding, const Finding& finding,
                               Bytes input) {
  const Program& program = stored_finding.program;
  llvm::json::Object json = toJson(stored_finding);
  json["version"] = kFormatVersion;
  const std::optional<Compiler>& compiler = getSelectedTools().compiler;
  json["llvm"] = compiler ? std::to_string(compiler->getRelease()) : kLinkedVersion;
  if (compiler) json["compiler"] = toJsonString(compiler->getPath());
  if (stored_finding.in_baseline) json["in_baseline"] = true;
  if (stored_finding.is_regression) json["regression"] = true;
  if (!program.options.flags.empty()) json["flags"] = llvm::json::Array(program.options.flags);
  if (program.options.triple != CompileOptions().triple)
    json["mtriple"] = toJsonString(program.options.triple);
  json["mattr"] = program.options.features;
  json["canonicalize"] = program.options.canonicalize;
  json["global_isel"] = program.options.global_isel;
  json["opt_level"] = program.options.opt_level;
  json["traits"] = llvm::json::Array(program.attributes);
  if (!stored_finding.timeline.empty()) json["timeline"] = stored_finding.timeline;
  const std::string lit_test = makeLitTest(finding, *stored_finding.target, program);
  const std::pair<std::string, std::string> files[] = {
      {kFindingFile, toText(std::move(json))},
      {"input.bin", std::string(input.begin(), input.end())},
      {getLitTestName(*stored_finding.target), lit_test},
      {kBugReportFile, makeBugReport(stored_finding, finding, lit_test)},
      {stored_finding.target->getProgramFileName(), program.text},
      {finding.output.getFileName(), finding.output.text},
      {kExplanationFile, formatFinding(finding, *stored_finding.target, program)},
      {"command.sh", "#!/bin/sh\ncd \"$(dirname \"$0\")\" || exit\n" +
                         getReproCommand(finding, *stored_finding.target, program) + "\n"}};

  const std::string temporary_directory =
      std::format("{}/{}{}", parent_directory, kTemporaryDirectoryPrefix, getpid());
  std::string directory = parent_directory + "/" + getDirectoryName(stored_finding.signature);
  while (llvm::sys::fs::exists(directory) && !isFindingDirectory(directory)) directory += "~";
  std::ignore = llvm::sys::fs::remove_directories(temporary_directory);
  if (llvm::Error error = createDirectory(temporary_directory)) return error;
  for (const auto& [name, contents] : files) {
    if (name == "input.bin" && input.empty()) continue;
    if (llvm::Error error =
            writeFile((llvm::Twine(temporary_directory) + "/" + name).str(), contents))
      return error;
  }
  llvm::Error error = moveFile(temporary_directory, directory);
  if (!error || !isFindingDirectory(directory)) return error;
  llvm::consumeError(std::move(error));
  std::ignore = llvm::sys::fs::remove_directories(temporary_directory);
  return llvm::Error::success();
}

bool canStoreFlag(llvm::StringRef flag) {
  return flag.starts_with("-amdgpu-") || flag.starts_with("-structurizecfg-");
}

llvm::Expected<StoredFinding> loadStoredFinding(const std::string& directory) {
  const std::string file = directory + "/" + kFindingFile;
  llvm::Expected<std::string> text = readText(file);
  if (!text) return text.takeError();
  StoredFinding stored_finding{.directory = directory};
  CompileOptions& options = stored_finding.program.options;
  std::string target;
  std::string mcpu;
  std::string level;
  std::vector<std::string> attributes;
  const auto read_members = [&](llvm::json::ObjectMapper& json) {
    return json.map("target", target) && json.map("mcpu", mcpu) && json.map("level", level) &&
           json.map("signature", stored_finding.signature) &&
           json.map("rule", stored_finding.rule) && json.map("message", stored_finding.message) &&
           json.map("file", stored_finding.file) && json.map("line", stored_finding.line) &&
           json.map("needed", stored_finding.needed) &&
           json.map("seconds", stored_finding.discovery_seconds) &&
           json.map("mattr", options.features) && json.map("canonicalize", options.canonicalize) &&
           json.map("global_isel", options.global_isel) &&
           json.map("opt_level", options.opt_level) && json.map("traits", attributes) &&
           json.mapOptional("flags", options.flags) &&
           json.mapOptional("mtriple", options.triple) &&
           json.mapOptional("in_baseline", stored_finding.in_baseline) &&
           json.mapOptional("regression", stored_finding.is_regression) &&
           json.mapOptional("compilers", stored_finding.compiler_results) &&
           json.mapOptional("timeline", stored_finding.timeline) &&
           json.mapOptional("reduce_seconds", stored_finding.reduce_seconds) &&
           llvm::all_of(kOptionalStringMembers, [&](const auto& text) {
             return json.mapOptional(text.first, stored_finding.*text.second);
           });
  };
  if (llvm::Error error = readStoredJson(*text, file, read_members)) return error;

  const auto make_unknown_error = [&](const std::string& description) {
    return llvm::createStringError(file + ": unknown " + description);
  };
  stored_finding.target = findFuzzTarget(target);
  options.target = findTarget(llvm::StringRef(mcpu).lower());
  const auto* level_name = std::ranges::find(kLevelNames, level);
  if (stored_finding.target == nullptr) return make_unknown_error("target '" + target + "'");
  if (options.target == nullptr) return make_unknown_error("mcpu '" + mcpu + "'");
  if (level_name == kLevelNames.end()) return make_unknown_error("level '" + level + "'");
  if (!llvm::Triple(llvm::Triple::normalize(options.triple)).isAMDGCN())
    return make_unknown_error("mtriple '" + options.triple + "'");
  if (options.opt_level > 3)
    return make_unknown_error(std::format("opt_level {}", options.opt_level));
  for (const std::string& flag : options.flags) {
    if (!canStoreFlag(flag)) return make_unknown_error("flag '" + flag + "'");
  }
  stored_finding.level = static_cast<Level>(level_name - kLevelNames.begin());
  stored_finding.program.attributes = {attributes.begin(), attributes.end()};
  if (stored_finding.bug_name.empty()) stored_finding.bug_name = stored_finding.signature;

  text = readText(directory + "/" + stored_finding.target->getProgramFileName());
  if (!text) return text.takeError();
  stored_finding.program.text = std::move(*text);
  return stored_finding;
}

bool isFindingDirectory(const std::string& path) {
  return llvm::sys::fs::exists(path + "/" + kFindingFile);
}

std::vector<std::string> listFindingDirectories(const std::string& parent_directory) {
  std::vector<std::string> directories = listDirectory(parent_directory);
  std::erase_if(directories, [](const std::string& path) {
    return llvm::sys::path::filename(path).starts_with(".") || !isFindingDirectory(path);
  });
  return directories;
}

}  // namespace waitfuzz
