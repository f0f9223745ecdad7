// The fuzz targets. Each is a generator and a property.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "src/fuzz_targets/harness.h"
#include "src/generate/input.h"
#include "src/program/language.h"

namespace waitfuzz {

// The name of a program in a finding's directory.
inline std::string getProgramFileName(Language language) {
  return makeFileName("program", language);
}

// The last part of the compiler that a target runs.
enum class CompilerStage : uint8_t {
  None,  // The target tests waitfuzz's own oracles.
  MlirLowering,
  WaitPass,
  Backend,
};

struct FuzzTarget {
  std::string_view name;
  Language language;
  CompilerStage stage;
  // The name of the first function in its programs.
  const char* function_name = "kernel";
  // The decoder ignores records beyond this count.
  size_t max_records;
  // The relative share of a campaign's time.
  unsigned weight;

  Program (*decode_input)(const Input&);
  // Uses only the program text, so that a stored finding remains valid when the decoder changes.
  void (*check_program)(const Program&, Harness&);
  // Equivalent to check_program(decode(input)), but does not generate the text. Null if that would
  // save little time.
  void (*check_input)(const Input&, Harness&);
  // Checks inputs with the same compile options, faster than checking each separately. Null if the
  // target does not support batches.
  void (*check_batch)(std::span<const Input>, Harness&);
  // The batch sizes (see batch.h) that amortize the startup of an external compiler and of the
  // linked backend.
  size_t external_batch_size;
  size_t batch_input_count;
  // Returns the shell command that compiles `file` with the stock tools.
  std::string (*make_command)(const CompileOptions&, const std::string& file);

  std::string getProgramFileName() const { return waitfuzz::getProgramFileName(language); }
  size_t getMaxInputSize() const { return Input::kHeaderSize + max_records * Input::kRecordSize; }
  CheckResult checkCase(Bytes bytes, Harness& harness) const;
  CheckResult checkCase(const Program& program, Harness& harness) const;
};

extern const FuzzTarget kCountersTarget;
extern const FuzzTarget kWaitOpsTarget;
extern const FuzzTarget kBarriersTarget;
extern const FuzzTarget kPassTarget;
extern const FuzzTarget kCodegenTarget;
extern const FuzzTarget kScoreboardTarget;

// Generates one `codegen` function for each of `inputs`, with the compile options of the first.
Program decodeCodegen(std::span<const Input> inputs);

std::span<const FuzzTarget* const> getFuzzTargets();
// The targets that test the compiler. They run unless the user selects targets.
std::span<const FuzzTarget* const> getDefaultTargets();
const FuzzTarget* findFuzzTarget(std::string_view name);
// The first default target whose programs are in `language`. Null if there is none.
const FuzzTarget* findFuzzTarget(Language language);

}  // namespace waitfuzz
