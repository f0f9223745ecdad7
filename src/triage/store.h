// The findings in a campaign directory. docs/formats.md describes the layout.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "llvm/Support/Error.h"

#include "src/triage/stored_finding.h"

namespace waitfuzz {

class FindingStore {
 public:
  // `ignored_signatures` are treated as already stored.
  explicit FindingStore(std::string root_directory, std::vector<Signature> ignored_signatures = {})
      : root_directory_(std::move(root_directory)),
        ignored_signatures_(std::move(ignored_signatures)) {}

  std::string getConfirmedDirectory() const { return root_directory_ + "/findings"; }
  // Additional signatures of a bug that already has a confirmed finding.
  std::string getVariantsDirectory() const { return root_directory_ + "/variants"; }
  // Findings that reproduce with the linked libraries, but not with the stock tools.
  std::string getUnconfirmedDirectory() const { return root_directory_ + "/unconfirmed"; }
  // Findings of an earlier run that no longer reproduce with the current LLVM.
  std::string getGoneDirectory() const { return root_directory_ + "/gone"; }

  // Returns the signatures that a fuzzer need not report: those of the confirmed findings, their
  // variants and the unconfirmed findings, and the ignored signatures.
  llvm::Expected<std::vector<Signature>> loadSignatures() const;
  // Stores a confirmed finding, as a variant if its bug is already stored. Stored findings that it
  // subsumes become its variants.
  llvm::Error addFinding(StoredFinding stored_finding, const Finding& finding, Bytes input) const;

  // Moves the unreadable file or finding at `path` to damaged/, and prints a notice. If
  // `load_error` is an UnknownFormatVersion, moves nothing and returns `load_error`.
  llvm::Error moveToDamagedDirectory(const std::string& path, llvm::Error load_error) const;
  llvm::Error moveDamagedFindings() const;

  // Replays each finding. A fixed finding moves to gone/, and moves back when it reproduces again;
  // both moves print a notice. Returns the findings that reproduce, updated with the results of the
  // selected tools and baseline, and keyed by their stored signatures.
  llvm::Expected<std::map<std::string, StoredFinding>> replayFindings() const;

 private:
  llvm::Expected<std::string> selectParentDirectory(const StoredFinding& stored_finding) const;

  std::string root_directory_;
  std::vector<Signature> ignored_signatures_;
};

llvm::Expected<std::vector<StoredFinding>> loadStoredFindings(const std::string& parent_directory);

bool isVariantFinding(const StoredFinding& variant, const StoredFinding& stored_finding);

}  // namespace waitfuzz
