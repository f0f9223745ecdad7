#include "src/generate/kernel_writer.h"

#include <format>
#include <utility>

#include "oracles/function.h"

namespace waitfuzz {
namespace {

// Each construct uses one bit of %flags, and has at most three blocks. With one more marker per
// record, all marker ids fit in the seven bits of s_sleep's operand.
constexpr unsigned kMaxConstructs = 24;
static_assert(size_t{3} * kMaxConstructs + kMaxKernelRecords < 128);
constexpr size_t kMaxDepth = 4;

struct PointerInfo {
  const char* name;
  const char* type;
};
constexpr PointerInfo kPointers[] = {{"%in", "!llvm.ptr<1>"},
                                     {"%out", "!llvm.ptr<1>"},
                                     {"%lds", "!llvm.ptr<3>"},
                                     {"%table", "!llvm.ptr<4>"}};

}  // namespace

KernelWriter::KernelWriter(CompileOptions options, bool mark_blocks)
    : program_{.options = std::move(options)},
      mark_blocks_(mark_blocks),
      scopes_{{Scope::Kind::Body}} {
  // The attribute avoids the cost of emitting metadata for about twenty hidden arguments.
  program_.text =
      "llvm.func @kernel(%in: !llvm.ptr<1>, %out: !llvm.ptr<1>, %lds: !llvm.ptr<3>, "
      "%table: !llvm.ptr<4>, %buffer: !llvm.ptr<8>, %flags: i32, %trips: i32) "
      "attributes {rocdl.kernel, passthrough = [\"amdgpu-no-implicitarg-ptr\"]} {\n";
  emitLine("%lane = rocdl.workitem.id.x : i32");
}

void KernelWriter::emitOp(const std::string& text) {
  program_.attributes.insert(text.substr(0, text.find(' ')));
  emitLine(text);
}

std::string KernelWriter::emitValue(const std::string& text) {
  if (text.starts_with("rocdl.")) program_.attributes.insert(text.substr(0, text.find(' ')));
  std::string name = makeValueName();
  emitLine(name + " = " + text);
  return name;
}

std::string KernelWriter::emitConstant(int32_t value) {
  return emitValue(std::format("llvm.mlir.constant({} : i32) : i32", value));
}

std::string KernelWriter::emitAddress(Pointer pointer, unsigned slot) {
  const auto [base, type] = kPointers[toIndex(pointer)];
  // The table is the same for all lanes, so the backend reads it with scalar loads.
  const std::string lane = pointer == Pointer::Constant ? "%flags" : "%lane";
  return emitValue(
      std::format("llvm.getelementptr {0}[{1}, {2}] : ({3}, i32) -> {3}, !llvm.array<16 x i32>",
                  base, lane, slot % 8 * 2, type));
}

std::string KernelWriter::takeValue(bool oldest) {
  std::vector<std::string>& unused_values = scopes_.back().unused_values;
  if (unused_values.empty()) return "%lane";
  const auto position = oldest ? unused_values.begin() : unused_values.end() - 1;
  std::string name = std::move(*position);
  unused_values.erase(position);
  return name;
}

void KernelWriter::emitLoad(Pointer pointer, unsigned slot, bool is_volatile) {
  const std::string source_address = emitAddress(pointer, slot);
  program_.attributes.insert("load-" + std::string(kPointers[toIndex(pointer)].name + 1));
  keepValue(emitValue("llvm.load " + std::string(is_volatile ? "volatile " : "") + source_address +
                      " : " + kPointers[toIndex(pointer)].type + " -> i32"));
}

void KernelWriter::emitStore(Pointer pointer, unsigned slot, const std::string& data) {
  const std::string destination_address = emitAddress(pointer, slot);
  program_.attributes.insert("store-" + std::string(kPointers[toIndex(pointer)].name + 1));
  emitLine("llvm.store " + data + ", " + destination_address + " : i32, " +
           kPointers[toIndex(pointer)].type);
}

void KernelWriter::emitMarker() { emitLine(std::format("rocdl.s.sleep {}", ++marker_count_)); }

void KernelWriter::emitControlFlow(Input::Record record, bool may_diverge) {
  const bool divergent = may_diverge && record[2] >= 192;
  const unsigned choice = record[1] % 6;
  if (!leavesScope(record)) {
    if (!canOpenConstructs(1) || getDepth() == kMaxDepth) return;
    if (divergent) program_.attributes.insert("divergent");
    return choice == 0 ? openIf(divergent) : openLoop(divergent ? "%lane" : "%trips");
  }
  if (getDepth() == 0) return;
  if (choice == 3 && scopes_.back().kind == Scope::Kind::Then) return startElse();
  closeScope();
}

std::string KernelWriter::getLabel(const Scope& scope, std::string_view part) {
  return std::format("^{}{}", part, scope.construct_index);
}

void KernelWriter::startBlock(const std::string& label, const std::string& arguments) {
  program_.text += label + arguments + ":\n";
  if (mark_blocks_) emitMarker();
}

// Reduces the scope's unused values to one, whose load can then remain pending across an edge.
std::string KernelWriter::foldUnusedValues() {
  std::string newest = takeValue(/*oldest=*/false);
  if (scopes_.back().unused_values.empty()) return newest;
  std::string sum = takeValue(/*oldest=*/true);
  while (!scopes_.back().unused_values.empty()) {
    sum = emitValue(std::format("llvm.add {}, {} : i32", sum, takeValue(/*oldest=*/true)));
  }
  emitStore(Pointer::Out, 7, sum);
  return newest;
}

void KernelWriter::openIf(bool divergent) {
  program_.attributes.insert("if");
  const std::string source = divergent ? emitValue("llvm.add %flags, %lane : i32") : "%flags";
  const std::string mask = emitConstant(1 << construct_count_);
  const std::string bit = emitValue("llvm.and " + source + ", " + mask + " : i32");
  openConditional(emitValue("llvm.icmp \"eq\" " + bit + ", " + mask + " : i32"));
}

void KernelWriter::openWaveBranch(unsigned below_wave) {
  program_.attributes.insert("roles");
  const std::string first_lane = emitValue("rocdl.readfirstlane %lane : i32");
  const unsigned wave_size =
      computeModes(*program_.options.target, program_.options.features).wave32 ? 32 : 64;
  openConditional(emitValue("llvm.icmp \"ult\" " + first_lane + ", " +
                            emitConstant(static_cast<int32_t>(below_wave * wave_size)) + " : i32"));
}

void KernelWriter::openCountedLoop(unsigned trip_count) {
  openLoop(emitConstant(static_cast<int32_t>(trip_count)));
}

bool KernelWriter::canOpenConstructs(unsigned construct_count) const {
  return construct_count_ + construct_count <= kMaxConstructs;
}

std::string KernelWriter::emitNamedBarrierAddress(unsigned barrier_index) {
  named_barriers_.insert(barrier_index);
  return emitValue(std::format("llvm.mlir.addressof @barrier{} : !llvm.ptr<3>", barrier_index));
}

void KernelWriter::openConditional(const std::string& condition) {
  const Scope scope{Scope::Kind::Then, construct_count_++};
  emitLine("llvm.cond_br " + condition + ", " + getLabel(scope, "then") + ", " +
           getLabel(scope, "else"));
  startBlock(getLabel(scope, "then"));
  scopes_.push_back(scope);
}

void KernelWriter::openLoop(const std::string& limit) {
  Scope scope{Scope::Kind::Loop, construct_count_++, makeValueName(), limit};
  program_.attributes.insert("loop");
  const std::string initial_value = takeValue(/*oldest=*/false);
  const std::string zero = emitConstant(0);
  emitLine("llvm.br " + getLabel(scope, "loop") + "(" + zero + ", " + initial_value +
           " : i32, i32)");
  scope.unused_values.push_back(makeValueName());
  startBlock(getLabel(scope, "loop"),
             "(" + scope.counter + ": i32, " + scope.unused_values[0] + ": i32)");
  scopes_.push_back(std::move(scope));
}

void KernelWriter::startElse() {
  const std::string result = foldUnusedValues();
  emitLine("llvm.br " + getLabel(scopes_.back(), "join") + "(" + result + " : i32)");
  startBlock(getLabel(scopes_.back(), "else"));
  scopes_.back().kind = Scope::Kind::Else;
}

void KernelWriter::closeScope() {
  if (scopes_.back().kind == Scope::Kind::Then) startElse();
  const std::string result = foldUnusedValues();
  const Scope scope = std::move(scopes_.back());
  scopes_.pop_back();
  const std::string join = getLabel(scope, "join") + "(" + result + " : i32)";
  if (scope.kind == Scope::Kind::Loop) {
    const std::string next =
        emitValue("llvm.add " + scope.counter + ", " + emitConstant(1) + " : i32");
    const std::string loop_condition =
        emitValue("llvm.icmp \"ult\" " + next + ", " + scope.limit + " : i32");
    emitLine("llvm.cond_br " + loop_condition + ", " + getLabel(scope, "loop") + "(" + next + ", " +
             result + " : i32, i32), " + join);
  } else {
    emitLine("llvm.br " + join);
  }
  keepValue(makeValueName());
  startBlock(getLabel(scope, "join"), "(" + scopes_.back().unused_values.back() + ": i32)");
}

Program KernelWriter::finishProgram() && {
  while (getDepth() > 0) closeScope();
  if (const std::string result = foldUnusedValues(); result != "%lane")
    emitStore(Pointer::Out, 6, result);
  emitLine("llvm.return");
  program_.text += "}\n";
  for (const unsigned barrier_index : named_barriers_) {
    program_.text += std::format(
        "llvm.mlir.global internal @barrier{}() {{addr_space = 3 : i32}} : "
        "!llvm.target<\"amdgcn.named.barrier\", 0>\n",
        barrier_index);
  }

  const CompileOptions& options = program_.options;
  program_.attributes.emplace(getFamily().getName());
  if (options.opt_level != CompileOptions().opt_level)
    program_.attributes.insert(std::format("O{}", options.opt_level));
  if (options.global_isel) program_.attributes.insert("global-isel");

  return std::move(program_);
}

}  // namespace waitfuzz
