#include "src/generate/ir_writer.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace waitfuzz {
namespace {

constexpr size_t kMaxIrScopeDepth = 4;

}  // namespace

std::string IrModule::addMetadata(std::string text) {
  const std::string name = std::format("!{}", metadata.size());
  if (const size_t self_reference = text.find('%'); self_reference != std::string::npos)
    text.replace(self_reference, 1, name);
  metadata.push_back(std::format("{} = {}\n", name, text));
  return name;
}

std::string IrModule::toString() const {
  std::string text = globals + functions;
  for (const std::string& declaration : declarations) text += declaration;
  for (const std::string& node : metadata) text += node;
  return text;
}

std::string IrWriter::emitValue(const std::string& text) {
  // Names have equal length, so none collides with the backend's copies, which append a number.
  const std::string name = std::format("%v{}", 100 + name_count_++);
  emitLine(std::format("{} = {}", name, text));
  return name;
}

std::string IrWriter::emitIntrinsic(const std::string& type, const std::string& name,
                                    const std::vector<std::string>& arguments,
                                    const std::string& suffix) {
  std::string argument_types;
  std::string argument_list;
  for (const std::string& argument : arguments) {
    argument_types.append(argument_types.empty() ? "" : ", ")
        .append(argument, 0, argument.rfind(' '));
    argument_list.append(argument_list.empty() ? "" : ", ").append(argument);
  }
  module_.declarations.insert(
      std::format("declare {} @llvm.amdgcn.{}({})\n", type, name, argument_types));
  module_.attributes.insert(name);
  const std::string call =
      std::format("call {} @llvm.amdgcn.{}({}){}", type, name, argument_list, suffix);
  if (type != "void") return emitValue(call);
  emitLine(call);
  return "";
}

std::string IrWriter::toI32(const IrValue& source) {
  const std::string typed_value = std::format("{} {}", source.type, source.name);
  if (source.type == "i32") return source.name;
  if (source.type == "i1" || source.type == "i8" || source.type == "i16")
    return emitValue(std::format("zext {} to i32", typed_value));
  if (source.type == "float" || source.type == "<2 x i16>")
    return emitValue(std::format("bitcast {} to i32", typed_value));
  // Every word is used, or the optimizer would narrow the load.
  const int word_count = source.type == "i64" ? 2 : 4;
  const std::string vector = std::format("<{} x i32>", word_count);
  const std::string vector_value =
      source.type == vector ? source.name
                            : emitValue(std::format("bitcast {} to {}", typed_value, vector));
  std::string sum = emitValue(std::format("extractelement {} {}, i32 0", vector, vector_value));
  for (int i = 1; i < word_count; ++i)
    sum = emitValue(std::format(
        "xor i32 {}, {}", sum,
        emitValue(std::format("extractelement {} {}, i32 {}", vector, vector_value, i))));
  return sum;
}

std::string IrWriter::takeValue(uint8_t choice) {
  std::vector<IrValue*> choices;
  for (Scope& scope : scopes_) {
    for (IrValue& candidate : scope.values) {
      if (choice % 2 != 0 || !candidate.used) choices.push_back(&candidate);
    }
  }
  if (choices.empty() || choice >= 192) return choice % 4 < 2 ? "%id" : "%n";
  IrValue& chosen = *choices[choices.size() - 1 - choice / 2 % choices.size()];
  chosen.used = true;
  return toI32(chosen);
}

// Combines the scope's unused values into one. If there is only one, its load remains pending.
std::string IrWriter::foldUnusedValues() {
  std::string sum;
  for (IrValue& candidate : scopes_.back().values) {
    if (std::exchange(candidate.used, true)) continue;
    sum = sum.empty() ? toI32(candidate)
                      : emitValue(std::format("add i32 {}, {}", sum, toI32(candidate)));
  }
  return sum.empty() ? "0" : sum;
}

void IrWriter::startBlock(const std::string& name) {
  block_ = name;
  body_ += name + ":\n";
}

void IrWriter::emitControlFlow(Input::Record record) {
  const unsigned action = record[1] % 6;
  if (action < 3 && scopes_.size() <= kMaxIrScopeDepth)
    return action == 2 ? openLoop(record) : openIf(record);
  if (action == 3 && scopes_.back().kind == Scope::Kind::Then) return startElse();
  if (scopes_.size() > 1) closeScope();
}

void IrWriter::openIf(Input::Record record) {
  Scope scope{Scope::Kind::Then, std::format("if{}", name_count_++),
              isDivergent() || record[2] % 4 >= 2};
  // Each condition tests a different bit, so that no block is dead.
  const std::string tested_value =
      record[2] % 4 == 3 ? takeValue(record[3]) : (record[2] % 4 == 2 ? "%id" : "%n");
  const unsigned bit = tested_value == "%id" ? name_count_ % 5 : name_count_ % 31;
  scope.condition = emitValue(std::format(
      "icmp eq i32 {}, 0", emitValue(std::format("and i32 {}, {}", tested_value, 1U << bit))));
  if (record[4] % 4 >= 2)
    scope.weights =
        ", !prof " + module_.addMetadata(record[4] % 4 == 2
                                             ? "!{!\"branch_weights\", i32 1000, i32 1}"
                                             : "!{!\"branch_weights\", i32 1, i32 1000}");
  scope.other_block = block_;
  scope.other_value = record[5] % 2 == 0 ? "0" : takeValue(record[5] / 2);
  scope.insertion_offset = body_.size();
  startBlock(scope.name + ".then");
  module_.attributes.insert(scope.divergent ? "divergent-if" : "if");
  scopes_.push_back(std::move(scope));
}

void IrWriter::openLoop(Input::Record record) {
  Scope scope{Scope::Kind::Loop, std::format("loop{}", name_count_++),
              isDivergent() || record[2] % 4 == 3};
  scope.condition = record[2] % 4 == 3 ? "%id" : "%n";
  scope.other_block = block_;
  scope.other_value = record[5] % 2 == 0 ? "0" : takeValue(record[5] / 2);
  emitLine("br label %" + scope.name);
  startBlock(scope.name);
  scope.insertion_offset = body_.size();
  // The value from the previous iteration, so that a use can precede its load in the loop body.
  scope.values.push_back({std::format("%{}.carried", scope.name)});
  module_.attributes.insert("loop");
  scopes_.push_back(std::move(scope));
}

void IrWriter::startElse() {
  const std::string result = foldUnusedValues();
  Scope& scope = scopes_.back();
  emitLine(std::format("br label %{}.join", scope.name));
  scope.kind = Scope::Kind::Else;
  scope.other_block = block_;
  scope.other_value = result;
  scope.values.clear();
  startBlock(scope.name + ".else");
}

void IrWriter::closeScope() {
  const std::string result = foldUnusedValues();
  const Scope scope = std::move(scopes_.back());
  scopes_.pop_back();
  const std::string& name = scope.name;
  const std::string phi = std::format("phi i32 [{}, %{}], [{}, %{}]", result, block_,
                                      scope.other_value, scope.other_block);
  if (scope.kind == Scope::Kind::Loop) {
    const std::string next = emitValue(std::format("add i32 %{}.i, 1", name));
    emitLine(std::format("br i1 {}, label %{}, label %{}.exit",
                         emitValue(std::format("icmp ult i32 {}, {}", next, scope.condition)), name,
                         name));
    body_.insert(scope.insertion_offset,
                 std::format("  %{}.i = phi i32 [{}, %{}], [0, %{}]\n  %{}.carried = {}\n", name,
                             next, block_, scope.other_block, name, phi));
    startBlock(name + ".exit");
    if (result != "0") keepValue({result});
    return;
  }
  emitLine(std::format("br label %{}.join", name));
  body_.insert(
      scope.insertion_offset,
      std::format("  br i1 {}, label %{}.then, label %{}{}{}\n", scope.condition, name, name,
                  scope.kind == Scope::Kind::Else ? ".else" : ".join", scope.weights));
  startBlock(name + ".join");
  if (result != "0" || scope.other_value != "0") keepValue({emitValue(phi)});
}

void IrWriter::closeAllScopes() {
  while (scopes_.size() > 1) closeScope();
}

std::string IrWriter::finishBody() && {
  closeAllScopes();
  if (const std::string result = foldUnusedValues(); result != "0") {
    emitLine(std::format("store i32 {}, ptr addrspace(1) {}", result,
                         emitValue("getelementptr i32, ptr addrspace(1) %out, i32 %id")));
  }
  emitLine("ret void");
  return std::move(body_);
}

}  // namespace waitfuzz
