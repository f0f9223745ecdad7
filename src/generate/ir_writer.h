// Writes LLVM IR functions with structured control flow, in the syntax of release 17.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "src/generate/input.h"

namespace waitfuzz {

struct IrValue {
  std::string name;
  std::string type = "i32";
  bool used = false;
};

// The state shared by the functions of one module.
struct IrModule {
  std::string globals;
  std::string functions;
  std::set<std::string> declarations;
  std::vector<std::string> metadata;
  std::set<std::string> attributes;
  std::string debug_compile_unit;

  // Returns the new node's name, such as "!3". In `text`, `%` is replaced by that name.
  std::string addMetadata(std::string text);
  std::string toString() const;
};

// The function has the values %id, the work-item id; %out, a global pointer; and %n, a uniform i32.
class IrWriter {
 public:
  explicit IrWriter(IrModule& module) : module_(module), scopes_(1) {}

  void emitLine(const std::string& text) { body_ += "  " + text + "\n"; }
  // Emits the instruction `text`, and returns the name of its result.
  std::string emitValue(const std::string& text);
  // Each of `arguments` starts with its type. Declares the intrinsic, and adds `name` to the
  // module's attributes.
  std::string emitIntrinsic(const std::string& type, const std::string& name,
                            const std::vector<std::string>& arguments,
                            const std::string& suffix = "");

  // Ensures that `value` gets a use, so that its definition is not eliminated as dead code.
  void keepValue(IrValue value) { scopes_.back().values.push_back(std::move(value)); }
  // Returns an i32 computed from a value in scope. An even `choice` selects only unused values. If
  // there is no candidate, or `choice` is at least 192, returns %id or %n, which need no wait.
  std::string takeValue(uint8_t choice);

  // Opens an `if` or a loop, starts an `else`, or closes the innermost construct.
  void emitControlFlow(Input::Record record);
  void closeAllScopes();
  bool isDivergent() const { return scopes_.back().divergent; }

  // Returns the function body that follows the prologue.
  std::string finishBody() &&;

 private:
  struct Scope {
    enum class Kind : uint8_t { Body, Then, Else, Loop } kind = Kind::Body;
    std::string name;
    bool divergent = false;
    std::vector<IrValue> values;
    // The other incoming block and value of the join's phi.
    std::string other_block;
    std::string other_value;
    // The offset in body_ at which the branch or the phis are inserted when the scope closes.
    size_t insertion_offset = 0;
    std::string condition;
    std::string weights;
  };

  void startBlock(const std::string& name);
  std::string toI32(const IrValue& value);
  std::string foldUnusedValues();
  void openIf(Input::Record record);
  void openLoop(Input::Record record);
  void startElse();
  void closeScope();

  IrModule& module_;
  std::string body_;
  std::string block_ = "entry";
  std::vector<Scope> scopes_;
  unsigned name_count_ = 0;
};

}  // namespace waitfuzz
