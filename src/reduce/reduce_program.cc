#include "src/reduce/reduce_program.h"

#include <chrono>

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

#include "src/reduce/edits.h"
#include "src/reduce/mlir_edits.h"
#include "src/toolchain/mlir_module.h"

namespace waitfuzz {
namespace {

std::optional<std::string> applyEdit(Language language, const std::string& text, size_t edit_index,
                                     bool keep_protocol) {
  if (language == Language::Mir) return applyMirEdit(text, edit_index);
  if (language != Language::Mlir) return applyIrEdit(text, edit_index);
  std::optional<MlirModule> module = llvm::expectedToOptional(MlirModule::parseText(text));
  if (!module || !editMlir(module->getOperation(), edit_index, keep_protocol)) return std::nullopt;
  const std::string edited = module->printText() + "\n";
  // Discard an edit that removes the last return: a kernel that never terminates is not a valid
  // test.
  return edited.find("llvm.return") != std::string::npos ? edited : text;
}

// Returns the variants of `options` that have one option removed or reset to its default.
std::vector<CompileOptions> listSimplerOptions(const CompileOptions& options) {
  std::vector<CompileOptions> candidates;
  for (const std::string& flag : options.flags)
    std::erase(candidates.emplace_back(options).flags, flag);
  const auto features = llvm::split(options.features, ',');
  for (const llvm::StringRef removed_feature : features) {
    CompileOptions& candidate = candidates.emplace_back(options);
    candidate.features.clear();
    for (const llvm::StringRef feature : features) {
      if (feature != removed_feature) candidate.addFeature(feature);
    }
  }
  candidates.emplace_back(options).global_isel = false;
  candidates.emplace_back(options).canonicalize = false;
  candidates.emplace_back(options).opt_level = CompileOptions().opt_level;
  std::erase(candidates, options);
  return candidates;
}

}  // namespace

Program reduceProgram(Language language, Program program, bool keep_protocol,
                      llvm::function_ref<bool(const Program&)> still_reproduces,
                      std::chrono::seconds timeout) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point deadline = Clock::now() + timeout;
  const auto compute_size = [](const std::string& text) {
    return std::pair(countOperations(text), text.size());
  };
  llvm::StringSet<> tested_texts;
  for (bool changed = true; std::exchange(changed, false);) {
    for (size_t edit_index = 0; Clock::now() < deadline;) {
      std::optional<std::string> text =
          applyEdit(language, program.text, edit_index, keep_protocol);
      if (!text) break;
      if (compute_size(*text) < compute_size(program.text) && tested_texts.insert(*text).second &&
          still_reproduces({program.options, *text, program.attributes})) {
        program.text = std::move(*text);
        changed = true;
      } else {
        ++edit_index;
      }
    }
    for (CompileOptions& options : listSimplerOptions(program.options)) {
      if (Clock::now() >= deadline ||
          !still_reproduces({options, program.text, program.attributes}))
        continue;
      program.options = std::move(options);
      tested_texts.clear();
      changed = true;
      break;
    }
  }
  return program;
}

}  // namespace waitfuzz
