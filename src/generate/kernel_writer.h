// Writes one MLIR kernel in the LLVM dialect, with structured control flow.
#pragma once

#include <cstdint>
#include <format>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "src/generate/input.h"

namespace waitfuzz {

inline constexpr size_t kMaxKernelRecords = 48;

class KernelWriter {
 public:
  enum class Pointer : uint8_t { In, Out, Lds, Constant };

  // If `mark_blocks`, each block except the first starts with a marker.
  KernelWriter(CompileOptions options, bool mark_blocks);

  const Family& getFamily() const { return program_.options.getFamily(); }

  // Emits an operation with no result, and adds its name to the program's attributes.
  void emitOp(const std::string& text);
  // Emits an operation with a result, and returns the result's name.
  std::string emitValue(const std::string& text);

  std::string emitConstant(int32_t value);
  // Returns the address of the current lane's element in `slot`.
  std::string emitAddress(Pointer pointer, unsigned slot);

  // Ensures that the i32 `name` gets a use, so that its definition is not eliminated as dead code.
  void keepValue(std::string name) { scopes_.back().unused_values.push_back(std::move(name)); }
  // Returns the oldest or the newest unused i32, or the lane id if there is none.
  std::string takeValue(bool oldest);

  void emitLoad(Pointer pointer, unsigned slot, bool is_volatile = false);
  void emitStore(Pointer pointer, unsigned slot, const std::string& data);
  // Emits an s_sleep whose operand is unique in the kernel, so that a check can identify this
  // program point in the compiled code.
  void emitMarker();

  // Opens an `if` or a loop, starts an `else`, or closes the innermost construct. Conditions are
  // opaque and independent, so no block is dead. They are uniform unless `may_diverge`.
  void emitControlFlow(Input::Record record, bool may_diverge);
  // Returns whether emitControlFlow(record) would leave the current construct or branch.
  static bool leavesScope(Input::Record record) { return record[1] % 6 >= 3; }
  // Opens an `if` whose `then` branch is taken by the waves with an index less than `below_wave`.
  void openWaveBranch(unsigned below_wave);
  void openCountedLoop(unsigned trip_count);
  void startElse();
  void closeScope();
  bool canOpenConstructs(unsigned construct_count) const;
  // Returns a pointer to the named barrier `barrier_index`.
  std::string emitNamedBarrierAddress(unsigned barrier_index);
  size_t getDepth() const { return scopes_.size() - 1; }

  Program finishProgram() &&;

 private:
  struct Scope {
    enum class Kind : uint8_t { Body, Then, Else, Loop } kind;
    unsigned construct_index = 0;
    std::string counter;
    std::string limit;
    std::vector<std::string> unused_values;
  };

  static std::string getLabel(const Scope& scope, std::string_view part);
  void startBlock(const std::string& label, const std::string& arguments = "");
  std::string foldUnusedValues();
  void openIf(bool divergent);
  void openConditional(const std::string& condition);
  void openLoop(const std::string& limit);
  std::string makeValueName() { return std::format("%v{}", name_count_++); }
  void emitLine(const std::string& text) { program_.text += "  " + text + "\n"; }

  Program program_;
  bool mark_blocks_;
  std::vector<Scope> scopes_;
  std::set<unsigned> named_barriers_;
  unsigned name_count_ = 0;
  unsigned construct_count_ = 0;
  unsigned marker_count_ = 0;
};

}  // namespace waitfuzz
