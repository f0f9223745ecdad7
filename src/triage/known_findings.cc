#include "src/triage/known_findings.h"

#include <algorithm>
#include <optional>

#include "src/support/files.h"
#include "src/toolchain/tools.h"
#include "src/triage/stored_json.h"

namespace waitfuzz {
namespace {

constexpr char kBuiltinKnownJson[] = {
#embed "corpus/known.json"
    , 0};

llvm::Expected<std::vector<KnownFinding>> parseAllKnownFindings(llvm::StringRef text,
                                                                const std::string& file) {
  std::vector<KnownFinding> entries;
  const auto read_members = [&](llvm::json::ObjectMapper& mapper) {
    return mapper.map("findings", entries);
  };
  if (text.trim().empty()) return entries;
  if (llvm::Error error = readStoredJson(text, file, read_members)) return error;
  return entries;
}

}  // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage): LLVM's mapper finds it by its argument's namespace.
bool fromJSON(const llvm::json::Value& value, KnownFinding& entry, llvm::json::Path path) {
  llvm::json::ObjectMapper mapper(value, path);
  std::string signature;
  std::vector<std::string> variants;
  if (!mapper || !mapper.map("signature", signature) || !mapper.map("releases", entry.releases) ||
      !mapper.mapOptional("variants", variants) || !mapper.mapOptional("in_mlir", entry.in_mlir))
    return false;

  const auto get_string = [&](const char* name) {
    return value.getAsObject()->getString(name).value_or("").str();
  };
  entry.bug_name = get_string("bug").empty() ? signature : get_string("bug");
  entry.crash_id = get_string("crash");
  entry.title = get_string("title");
  entry.upstream = get_string("upstream");
  entry.signatures = {Signature::parseSignature(signature)};
  for (const std::string& variant : variants)
    entry.signatures.push_back(Signature::parseSignature(variant));
  return true;
}

bool KnownFinding::appliesToTestedRelease() const {
  return !releases ||
         llvm::is_contained(*releases, in_mlir ? kLinkedRelease : getSelectedTools().getRelease());
}

llvm::Expected<std::vector<KnownFinding>> parseKnownFindings(llvm::StringRef text,
                                                             const std::string& file) {
  llvm::Expected<std::vector<KnownFinding>> entries = parseAllKnownFindings(text, file);
  if (entries) std::erase_if(*entries, std::not_fn(&KnownFinding::appliesToTestedRelease));
  return entries;
}

std::vector<KnownFinding> getBuiltinKnownFindings() {
  return llvm::cantFail(parseKnownFindings(kBuiltinKnownJson, "known.json"));
}

std::span<const KnownFinding> getAllKnownFindings() {
  static const std::vector<KnownFinding> entries =
      llvm::cantFail(parseAllKnownFindings(kBuiltinKnownJson, "known.json"));
  return entries;
}

std::vector<Signature> getBuiltinKnownSignatures() {
  return collectSignatures(getBuiltinKnownFindings());
}

std::vector<Signature> listSignaturesSharedWithBaseline() {
  if (getBaselineToolchain() == nullptr) return {};
  std::vector<Signature> signatures = getBuiltinKnownSignatures();
  std::erase_if(signatures, [](const Signature& signature) { return signature.key == kCrashKey; });
  return signatures;
}

std::vector<Signature> collectSignatures(std::span<const KnownFinding> known_findings) {
  std::vector<Signature> signatures;
  for (const KnownFinding& entry : known_findings) llvm::append_range(signatures, entry.signatures);
  return signatures;
}

llvm::Expected<std::vector<KnownFinding>> readKnownFindings(const std::string& file) {
  llvm::Expected<std::string> text = readText(file);
  return text ? parseKnownFindings(*text, file) : text.takeError();
}

const KnownFinding* findKnownFinding(std::span<const KnownFinding> known_findings,
                                     const Signature& signature, const std::string& crash) {
  const KnownFinding* best_match = nullptr;
  for (const KnownFinding& entry : known_findings) {
    const bool is_same_crash = !crash.empty() && entry.crash_id == crash;
    if (!entry.appliesToTestedRelease() ||
        (!is_same_crash && !hasMatchingSignature(entry.signatures, signature)))
      continue;
    if (best_match == nullptr ||
        entry.signatures[0].attributes.size() > best_match->signatures[0].attributes.size())
      best_match = &entry;
  }
  return best_match;
}

}  // namespace waitfuzz
