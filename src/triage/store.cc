#include "src/triage/store.h"

#include <unistd.h>

#include <algorithm>
#include <format>
#include <set>

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include "src/report/report.h"
#include "src/support/child_process.h"
#include "src/support/files.h"
#include "src/support/format.h"
#include "src/support/process.h"
#include "src/toolchain/external_toolchain.h"
#include "src/toolchain/tools.h"
#include "src/triage/replay.h"
#include "src/triage/run_case.h"
#include "src/triage/stored_json.h"

namespace waitfuzz {

llvm::Expected<std::vector<StoredFinding>> loadStoredFindings(const std::string& parent_directory) {
  std::vector<StoredFinding> stored_findings;
  for (const std::string& directory : listFindingDirectories(parent_directory)) {
    llvm::Expected<StoredFinding> stored_finding = loadStoredFinding(directory);
    // Another job may have moved the directory concurrently.
    if (!stored_finding && llvm::sys::fs::exists(directory)) return stored_finding.takeError();
    if (auto loaded = llvm::expectedToOptional(std::move(stored_finding)))
      stored_findings.push_back(std::move(*loaded));
  }
  return stored_findings;
}

namespace {

// Moves `path` into `parent_directory`, appending "~" to its name until the name is unused.
llvm::Error moveIntoDirectory(const std::string& parent_directory, const std::string& path) {
  std::string destination = parent_directory + "/" + llvm::sys::path::filename(path).str();
  if (destination == path) return llvm::Error::success();
  while (llvm::sys::fs::exists(destination)) destination += "~";
  if (llvm::Error error = createDirectory(parent_directory)) return error;
  return moveFile(path, destination);
}

void printNotice(const std::string& message) {
  llvm::errs() << "waitfuzz: " << replaceControlCharacters(message) << "\n";
}

}  // namespace

llvm::Expected<std::string> FindingStore::selectParentDirectory(
    const StoredFinding& stored_finding) const {
  llvm::Expected<std::vector<StoredFinding>> stored_findings =
      loadStoredFindings(getConfirmedDirectory());
  if (!stored_findings) return stored_findings.takeError();
  const auto is_primary_finding = [&](const StoredFinding& other) {
    return isVariantFinding(stored_finding, other);
  };
  return llvm::any_of(*stored_findings, is_primary_finding) ? getVariantsDirectory()
                                                            : getConfirmedDirectory();
}

llvm::Error FindingStore::addFinding(StoredFinding stored_finding, const Finding& finding,
                                     Bytes input) const {
  llvm::Expected<std::string> parent_directory = selectParentDirectory(stored_finding);
  if (!parent_directory) return parent_directory.takeError();
  if (*parent_directory == getVariantsDirectory())
    return writeStoredFinding(*parent_directory, stored_finding, finding, input);
  llvm::Expected<std::vector<StoredFinding>> subsumed_findings =
      loadStoredFindings(getConfirmedDirectory());
  if (!subsumed_findings) return subsumed_findings.takeError();
  std::erase_if(*subsumed_findings, [&](const StoredFinding& other) {
    return !isVariantFinding(other, stored_finding);
  });
  for (const StoredFinding& other : *subsumed_findings)
    stored_finding.discovery_seconds =
        std::min(stored_finding.discovery_seconds, other.discovery_seconds);
  if (llvm::Error error =
          writeStoredFinding(getConfirmedDirectory(), stored_finding, finding, input))
    return error;
  for (const StoredFinding& other : *subsumed_findings) {
    if (llvm::Error error = moveIntoDirectory(getVariantsDirectory(), other.directory))
      return error;
  }
  return llvm::Error::success();
}

bool isVariantFinding(const StoredFinding& variant, const StoredFinding& stored_finding) {
  // Crashes are distinguished by their messages, and known bugs by their entries.
  const bool is_subsumed =
      variant.crash_id.empty() && variant.title.empty() &&
      stored_finding.getParsedSignature().matchesSignature(variant.getParsedSignature());
  // A finding whose signature is the bug's name is the primary one, even if it is found later.
  return variant.signature != stored_finding.signature &&
         variant.in_baseline == stored_finding.in_baseline &&
         ((variant.bug_name == stored_finding.bug_name && variant.signature != variant.bug_name) ||
          is_subsumed);
}

llvm::Expected<std::vector<Signature>> FindingStore::loadSignatures() const {
  std::vector<Signature> signatures = ignored_signatures_;
  for (const std::string& parent_directory :
       {getConfirmedDirectory(), getVariantsDirectory(), getUnconfirmedDirectory()}) {
    llvm::Expected<std::vector<StoredFinding>> stored_findings =
        loadStoredFindings(parent_directory);
    if (!stored_findings) return stored_findings.takeError();
    for (const StoredFinding& stored_finding : *stored_findings)
      signatures.push_back(stored_finding.getParsedSignature());
  }
  return signatures;
}

llvm::Error FindingStore::moveDamagedFindings() const {
  for (const std::string& parent_directory : {getConfirmedDirectory(), getVariantsDirectory(),
                                              getUnconfirmedDirectory(), getGoneDirectory()}) {
    for (const std::string& directory : listFindingDirectories(parent_directory)) {
      if (llvm::Error error = loadStoredFinding(directory).takeError()) {
        if (llvm::Error move_error = moveToDamagedDirectory(directory, std::move(error)))
          return move_error;
      }
    }
  }
  return llvm::Error::success();
}

llvm::Error FindingStore::moveToDamagedDirectory(const std::string& path,
                                                 llvm::Error load_error) const {
  if (load_error.isA<UnknownFormatVersion>()) return load_error;
  const std::string message = llvm::toString(std::move(load_error));
  if (llvm::Error error = moveIntoDirectory(root_directory_ + "/damaged", path)) return error;
  printNotice(
      std::format("{}. Moved {} to {}/damaged, from where it can be repaired and moved back",
                  message, llvm::sys::path::filename(path).str(), root_directory_));
  return llvm::Error::success();
}

llvm::Expected<std::map<std::string, StoredFinding>> FindingStore::replayFindings() const {
  std::vector<std::pair<std::string, StoredFinding>> findings_with_parents;
  for (const std::string& parent_directory : {getConfirmedDirectory(), getVariantsDirectory(),
                                              getUnconfirmedDirectory(), getGoneDirectory()}) {
    llvm::Expected<std::vector<StoredFinding>> stored_findings =
        loadStoredFindings(parent_directory);
    if (!stored_findings) return stored_findings.takeError();
    for (StoredFinding& stored_finding : *stored_findings)
      findings_with_parents.emplace_back(parent_directory, std::move(stored_finding));
  }
  std::map<std::string, StoredFinding> reproduced_findings;
  std::set<std::string> active_signatures;
  for (const auto& [parent_directory, stored_finding] : findings_with_parents) {
    using enum ReplayResult::Outcome;
    if (parent_directory == getGoneDirectory() &&
        active_signatures.contains(stored_finding.signature))
      continue;
    const auto [outcome, signature] = replayStoredFinding(stored_finding);
    const bool is_active =
        outcome == Reproduces || (outcome == Unchecked && parent_directory != getGoneDirectory());
    if (is_active) active_signatures.insert(stored_finding.signature);
    std::string destination = is_active ? parent_directory : getGoneDirectory();
    if (outcome == Reproduces) {
      StoredFinding& updated_finding = reproduced_findings[stored_finding.signature] =
          stored_finding;
      if (stored_finding.getParsedSignature().key != kCrashKey)
        updated_finding.signature = signature.toString();
      updated_finding.context_attributes = signature.context;
      compareWithBaseline(updated_finding);
      // A variant becomes the primary finding of its bug once the previous one has moved to gone/.
      if (parent_directory == getGoneDirectory() && !isConfirmed(stored_finding)) {
        destination = getUnconfirmedDirectory();
      } else if (parent_directory == getVariantsDirectory() ||
                 parent_directory == getGoneDirectory()) {
        if (llvm::Error error = selectParentDirectory(stored_finding).moveInto(destination))
          return error;
      }
    }
    if (llvm::Error error = moveIntoDirectory(destination, stored_finding.directory)) return error;
    if (outcome == Unchecked && is_active) {
      printNotice(stored_finding.signature + " cannot be checked with these tools, and stays in " +
                  parent_directory);
    } else if (is_active == (parent_directory == getGoneDirectory())) {
      const char* change = outcome == Reproduces ? "reproduces again"
                           : outcome == Fixed    ? "no longer reproduces"
                                                 : "is on a program that is invalid for its GPU";
      printNotice(
          std::format("{} {}. Moved it to {}", stored_finding.signature, change, destination));
    }
  }
  return reproduced_findings;
}

}  // namespace waitfuzz
