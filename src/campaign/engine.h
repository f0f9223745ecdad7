// Runs one fuzzer of a campaign under libFuzzer or AFL++.
#pragma once

#include <memory>
#include <string>

#include "src/campaign/campaign.h"
#include "src/support/process.h"

namespace waitfuzz {

// In the file name of an input on which a fuzzer crashed, the batch seed follows this marker.
// Campaign directories keep such files in pending/, so its text must not change.
inline constexpr const char* kBatchSeedMarker = "salt";

struct EngineOptions {
  const CampaignOptions& campaign_options;
  const FuzzTarget& target;
  // Shared by both engines and all jobs.
  std::string corpus_directory;
  // The path prefix of inputs that await triage.
  std::string pending_prefix;
  // A directory that no other job uses.
  std::string work_directory;
};

class Engine {
 public:
  static std::unique_ptr<Engine> createEngine(EngineOptions engine_options);
  // Fails if an executable that `options` requires is missing.
  static llvm::Error checkInstalled(const CampaignOptions& options);

  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  virtual llvm::Expected<Command> prepareCommand(uint32_t seed) = 0;
  // Runs in the fuzzer's process, before its command is executed.
  virtual void configureProcess() const {}
  // Moves the engine's new inputs to the corpus and to the pending directory.
  virtual llvm::Error collectInputs() { return llvm::Error::success(); }
  // Suspends the fuzzer during triage, or resumes it.
  virtual void setPaused(ChildProcess&, bool) const {}
  virtual llvm::Error stopFuzzer(ChildProcess&) { return llvm::Error::success(); }
};

}  // namespace waitfuzz
