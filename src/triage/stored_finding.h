// A finding stored as one directory. docs/formats.md describes the format.
#pragma once

#include <set>
#include <string>

#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"

#include "src/fuzz_targets/fuzz_target.h"
#include "src/triage/timeline.h"

namespace waitfuzz {

// The result of checking a finding's program with one compiler.
struct CompilerResult {
  std::string release;
  std::string result;
  std::string path;  // Empty for the linked LLVM.
  // "under test", "baseline", "compared" or "stock". Empty in an older finding.
  std::string role;
};

struct StoredFinding {
  std::string directory;
  const FuzzTarget* target = nullptr;
  Program program;
  std::string signature;
  Level level = Level::Hazard;
  std::string rule;
  std::string message;
  // The location of the violation. `file` is relative to `directory`.
  std::string file;
  int line = 0;
  std::string needed;
  // The time from the start of the campaign to the first occurrence.
  double discovery_seconds = 0;
  // The baseline compiler also reproduces the finding, so it is not a regression.
  bool in_baseline = false;
  // The baseline compiles the program correctly, so the finding fails even if its signature is
  // known.
  bool is_regression = false;
  // The signature's context attributes, set when the finding is replayed. Not serialized.
  std::set<std::string> context_attributes;

  // The name of the bug. Findings with the same name are the same bug.
  std::string bug_name;
  // The blamed pass. Empty if it is unknown.
  std::string blamed_pass;
  // For a crash, the pass and its message. Otherwise empty.
  std::string crash_id;
  // Copied from the matching known finding, if there is one.
  std::string title;
  std::string upstream;
  std::vector<CompilerResult> compiler_results;
  std::vector<TimelineRow> timeline;
  double reduce_seconds = 0;

  // Returns `signature` parsed, with `context_attributes` and the GPU family as its context, since
  // a known finding may require them.
  Signature getParsedSignature() const;
  // Copies the rule, level, message, location and suggested fix from `finding`.
  void copyFindingDetails(const Finding& finding);
};

inline constexpr const char* kExplanationFile = "explanation.txt";
inline constexpr const char* kBugReportFile = "report.md";
// The name prefix of a finding directory that is still being written.
inline constexpr const char* kTemporaryDirectoryPrefix = ".draft-";

// Returns one line for the blamed pass, and one for the result of each compiler.
std::string formatBlameAndResults(const StoredFinding& stored_finding);

StoredFinding makeStoredFinding(const Finding& finding, const FuzzTarget& target,
                                const Program& program);

// Writes the finding to a directory under `parent_directory` that is named after its signature. The
// directory is created atomically, and an existing one is not overwritten.
llvm::Error writeStoredFinding(const std::string& parent_directory,
                               const StoredFinding& stored_finding, const Finding& finding,
                               Bytes input);

llvm::Expected<StoredFinding> loadStoredFinding(const std::string& directory);
// Returns whether a stored finding may contain `flag`. Stored findings are untrusted input, and
// some LLVM flags load code or write files.
bool canStoreFlag(llvm::StringRef flag);

bool isFindingDirectory(const std::string& path);
// Returns the finding directories under `parent_directory`. Other directories belong to the user.
std::vector<std::string> listFindingDirectories(const std::string& parent_directory);

// Returns the members that finding.json and the JSON reports have in common.
llvm::json::Object toJson(const StoredFinding& stored_finding);

}  // namespace waitfuzz
