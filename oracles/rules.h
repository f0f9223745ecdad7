// The rules that findings name, and the disputes that downgrade them. The rows are in rules.def.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "oracles/target.h"

namespace waitfuzz {

enum class Rule : uint8_t {
#define RULE(enumerator, ...) enumerator,
#include "oracles/rules.def"
};

inline constexpr std::array kRules = {
#define RULE(enumerator, ...) Rule::enumerator,
#include "oracles/rules.def"
};

// A question on which the sources disagree. A finding that depends on one fails only in strict
// mode.
enum class Dispute : uint8_t {
  None,
#define DISPUTE(enumerator, ...) enumerator,
#include "oracles/rules.def"
};

enum class Level : uint8_t { Hazard, Crash, Disputed, Note };

inline constexpr auto kLevelNames =
    std::to_array<std::string_view>({"hazard", "crash", "disputed", "note"});

constexpr std::string_view getName(Level level) { return kLevelNames[toIndex(level)]; }

// Each category is one section of docs/rules.md.
enum class RuleCategory : uint8_t {
  Counter,
  Register,
  Abi,
  MemoryModel,
  Transfer,
  Mlir,
  Barrier,
  Compiler
};

enum RuleSource : uint8_t { kIsa = 1, kLlvmDocs = 2, kAco = 4, kWaitcheck = 8, kLlvmOnly = 16 };

struct RuleSourceInfo {
  RuleSource source;
  std::string_view name;
  std::string_view description;
};

enum RuleFlag : uint8_t {
  // Campaigns report how often generated programs cover the rule.
  kFuzzed = 1,
  // The rule is known for one revision of the instruction set only (Dispute::UnknownRevision).
  kDependsOnRevision = 2,
};

// See rules.def for the meaning of each column.
struct RuleInfo {
  std::string_view id;
  RuleCategory category;
  Level level;
  uint8_t sources;
  uint8_t flags;
  Features required_features;
  Features excluded_features;
  std::string_view description;

  bool hasFlag(RuleFlag flag) const { return (flags & flag) != 0; }
  std::vector<RuleSourceInfo> listSources() const;
};

struct DisputeInfo {
  Dispute dispute;
  std::string_view name;
  // The ids of the rules that it applies to, separated by ", ", or "any hazard".
  std::string_view rule_ids;
  std::string_view question;

  bool appliesToRule(Rule rule) const;
};

const RuleInfo& getRuleInfo(Rule rule);
inline std::string_view getId(Rule rule) { return getRuleInfo(rule).id; }
// `id` may be in any letter case.
std::optional<Rule> findRule(std::string_view id);

std::span<const RuleSourceInfo> getRuleSources();

// All but Dispute::None.
std::span<const DisputeInfo> getDisputes();
// Empty for Dispute::None.
std::string_view getName(Dispute dispute);
// `name` may be in any letter case. Null if there is no such dispute.
const DisputeInfo* findDispute(std::string_view name);

// Level::Disputed if there is a dispute, and otherwise the rule's own level.
Level getLevel(Rule rule, Dispute dispute);

}  // namespace waitfuzz
