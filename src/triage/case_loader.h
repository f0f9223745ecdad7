// Loads the cases of `repro` and `reduce`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "src/triage/stored_finding.h"

namespace waitfuzz {

struct Case {
  std::string path;
  const FuzzTarget* target;
  Program program;
  std::vector<uint8_t> input;          // Empty unless the case is an engine's raw input.
  std::optional<Signature> signature;  // Set only for a finding directory.

  // Returns "path (target, gpu): ".
  std::string formatPrefix() const;
};

class CaseLoader {
 public:
  // A raw input is decoded for each of `targets`, or for the target that its path names if there
  // are none. `overrides` is applied to the options of each case. Fails on a flag that a finding
  // cannot store.
  static llvm::Expected<CaseLoader> createLoader(std::vector<const FuzzTarget*> targets,
                                                 CompileOptions overrides);

  // `path` is a case, or a directory of cases. `callback` gets each case, or why it cannot be read.
  void forEachCase(const std::string& path,
                   llvm::function_ref<void(llvm::Expected<Case>)> callback) const;

 private:
  CaseLoader(std::vector<const FuzzTarget*> targets, CompileOptions overrides)
      : targets_(std::move(targets)), overrides_(std::move(overrides)) {}

  llvm::Expected<std::vector<Case>> loadCases(const std::string& path) const;
  llvm::Expected<std::vector<Case>> loadFindingCase(const std::string& directory) const;
  llvm::Expected<std::vector<Case>> loadProgramCase(
      const std::string& path, llvm::StringRef bytes,
      const std::optional<StoredFinding>& finding) const;
  llvm::Expected<std::vector<Case>> loadRawCases(const std::string& path, llvm::StringRef bytes,
                                                 const FuzzTarget* inferred_target) const;
  CompileOptions applyOverrides(CompileOptions options) const;

  std::vector<const FuzzTarget*> targets_;
  CompileOptions overrides_;
};

}  // namespace waitfuzz
