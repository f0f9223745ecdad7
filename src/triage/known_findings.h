// Known findings, which a campaign reports without failing.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include "src/report/signature.h"

namespace waitfuzz {

struct KnownFinding {
  // The entry's signature, followed by those of its variants.
  std::vector<Signature> signatures;
  // The name of the bug. Several entries may share it.
  std::string bug_name;
  // For a crash, the pass and its message. Any crash with the same pass and message is this bug.
  std::string crash_id;
  std::string title;
  std::string upstream;
  std::optional<std::vector<int>> releases;
  // If true, `releases` are MLIR releases, which an external compiler does not change.
  bool in_mlir = false;

  // Returns whether `releases` includes the release under test. If not, the bug is reported as new,
  // so the recurrence of a fixed bug is detected.
  bool appliesToTestedRelease() const;
};

// Returns only the entries that apply to the release under test.
llvm::Expected<std::vector<KnownFinding>> parseKnownFindings(llvm::StringRef text,
                                                             const std::string& file);

// Return the entries of the embedded corpus/known.json: those for all releases, and those for the
// release under test, respectively.
std::span<const KnownFinding> getAllKnownFindings();
std::vector<KnownFinding> getBuiltinKnownFindings();
// Returns the signatures of getBuiltinKnownFindings().
std::vector<Signature> getBuiltinKnownSignatures();
// With a baseline compiler, returns the known signatures other than crashes, so that a campaign
// spends its time on regressions, which no known signature matches. Otherwise returns an empty
// list.
std::vector<Signature> listSignaturesSharedWithBaseline();
std::vector<Signature> collectSignatures(std::span<const KnownFinding> known_findings);
// Returns only the entries that apply to the release under test.
llvm::Expected<std::vector<KnownFinding>> readKnownFindings(const std::string& file);

// Returns the most specific entry of `known_findings` that applies to the release under test and
// matches `signature` or `crash`, or null if there is none. `crash` is empty unless the finding is
// a crash.
const KnownFinding* findKnownFinding(std::span<const KnownFinding> known_findings,
                                     const Signature& signature, const std::string& crash);

}  // namespace waitfuzz
