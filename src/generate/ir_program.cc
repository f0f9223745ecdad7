#include "src/generate/ir_program.h"

#include <algorithm>
#include <format>
#include <sstream>

#include "src/generate/ir_ops.h"

namespace waitfuzz {
namespace {

struct IrGroupChoice {
  IrGroup group;
  unsigned weight;
};

constexpr IrGroupChoice kIrGroups[] = {
    {IrGroup::Alu, 5},   {IrGroup::Load, 12},    {IrGroup::Store, 9}, {IrGroup::Atomic, 4},
    {IrGroup::Fence, 4}, {IrGroup::Barrier, 4},  {IrGroup::Dma, 6},   {IrGroup::Async, 8},
    {IrGroup::Wait, 1},  {IrGroup::Graphics, 4}, {IrGroup::Other, 4}, {IrGroup::ControlFlow, 12},
};

// The first four bytes of `input` apply to the whole module.
CompileOptions decodeCompileOptions(const Input& input, const SupportPredicate& is_supported) {
  CompileOptions options = input.getMlirOptions();
  options.canonicalize = false;
  const Target& target = *options.target;
  const uint8_t option_bits = input.getBiasByte(0);
  if (target.hasFeature(kAgprMemory) && (input.getOptionBits() & 3) == 3)
    options.addFeature("+tgsplit");
  if (target.hasFeature(kXnack) && (option_bits & 1) != 0) options.addFeature("+xnack");
  if (target.hasFeature(kTrue16) && (option_bits & 2) != 0) options.addFeature("+real-true16");
  if ((option_bits & 12) == 12) options.flags.emplace_back("-amdgpu-s-branch-bits=5");
  // Simulates an underestimated code size: the backend reserves no registers for long branches.
  if ((option_bits & 12) == 12 && option_bits >= 64)
    options.flags.emplace_back("-amdgpu-long-branch-factor=0");
  if ((option_bits & 48) == 48) options.flags.emplace_back("-structurizecfg-skip-uniform-regions");
  if (input.getRareOptionIndex() == 15) options.addFeature("+precise-memory");
  constexpr const char* kRareFlags[] = {
      "-amdgpu-waitcnt-forcezero", "-amdgpu-waitcnt-load-forcezero",
      "-amdgpu-sched-strategy=max-ilp", "-amdgpu-sched-strategy=max-memory-clause",
      "-amdgpu-expert-scheduling-mode"};
  const size_t rare_flag_index = 14 - input.getRareOptionIndex();
  if (rare_flag_index < std::size(kRareFlags) &&
      is_supported(options, kRareFlags[rare_flag_index], [] { return kEmptyKernel; }))
    options.flags.emplace_back(kRareFlags[rare_flag_index]);
  return options;
}

// Gives each instruction a debug location and each i32 load a variable, so that debug instructions
// are interleaved with the waits. Returns the function's !dbg attachment.
std::string addDebugInfo(IrModule& module, std::string& body) {
  if (module.debug_compile_unit.empty()) {
    module.debug_compile_unit = module.addMetadata(std::format(
        "distinct !DICompileUnit(language: DW_LANG_C, file: {}, emissionKind: FullDebug)",
        module.addMetadata(R"(!DIFile(filename: "k.c", directory: ""))")));
    module.declarations.insert(std::format(
        "!llvm.dbg.cu = !{{{}}}\n!llvm.module.flags = !{{{}}}\n", module.debug_compile_unit,
        module.addMetadata(R"(!{i32 2, !"Debug Info Version", i32 3})")));
  }
  module.declarations.insert("declare void @llvm.dbg.value(metadata, metadata, metadata)\n");
  module.attributes.insert("debug-info");
  const std::string scope = module.addMetadata(
      std::format("distinct !DISubprogram(name: \"k\", type: !DISubroutineType(types: !{{}}), "
                  "spFlags: DISPFlagDefinition, unit: {})",
                  module.debug_compile_unit));
  const std::string variable = module.addMetadata(std::format(
      "!DILocalVariable(name: \"v\", scope: {}, type: !DIBasicType(name: \"int\", size: 32))",
      scope));
  std::istringstream lines(std::exchange(body, ""));
  unsigned line_number = 0;
  for (std::string line; std::getline(lines, line);) {
    const std::string location_suffix =
        line.ends_with(":")
            ? "\n"
            : std::format(", !dbg !DILocation(line: {}, scope: {})\n", ++line_number, scope);
    body += line + location_suffix;
    if (const size_t position = line.find(" = load i32"); position != std::string::npos) {
      body += std::format(
          "  call void @llvm.dbg.value(metadata i32 {}, metadata {}, metadata !DIExpression()){}",
          line.substr(2, position - 2), variable, location_suffix);
    }
  }
  return std::format("!dbg {} ", scope);
}

class FunctionGenerator {
 public:
  FunctionGenerator(const CompileOptions& options, IrModule& module, std::string name,
                    uint8_t layout_bits)
      : module_(module),
        writer_(module),
        context_{options, module, writer_},
        name_(std::move(name)),
        callable_((layout_bits & 7) == 7) {
    constexpr unsigned kArrayCounts[] = {1, 2, 2, 3, 4, 9, 12, 20};
    addArrays(std::min(kArrayCounts[layout_bits >> 3 & 7], callable_ ? 2U : 20U), layout_bits >> 6);
  }

  IrContext& getContext() { return context_; }

  void finishFunction(const std::string& function_attributes, bool has_debug_info = false) && {
    std::string body = std::move(writer_).finishBody();
    const std::string subprogram = has_debug_info ? addDebugInfo(module_, body) : "";
    const char* inreg_attribute = callable_ ? " inreg" : "";
    std::string text =
        std::format("define {}void @{}(ptr addrspace(1) %in, ptr addrspace(1) %out, i32{} %n",
                    callable_ ? "" : "amdgpu_kernel ", name_, inreg_attribute);
    const auto uses_value = [&](const char* name) { return body.find(name) != std::string::npos; };
    if (uses_value("%flat")) text += ", ptr %flat";
    if (uses_value("%table")) text += std::format(", ptr addrspace(4){} %table", inreg_attribute);
    if (uses_value("%buffer")) text += std::format(", <4 x i32>{} %buffer", inreg_attribute);
    if (uses_value("%image"))
      text += std::format(", <8 x i32>{} %image, <4 x i32>{} %sampler", inreg_attribute,
                          inreg_attribute);
    for (const IrContext::Array& array : context_.arrays) {
      const std::string name = array.pointer.substr(array.pointer.rfind(' ') + 1);
      if (!uses_value(name.c_str())) continue;
      if (callable_) text += std::format(", ptr addrspace(3) noalias inreg {}", name);
      if (!callable_)
        module_.globals +=
            std::format("{} = internal addrspace(3) global [{} x i32] undef, align 16\n", name,
                        array_word_count_);
    }
    text += std::format(") {}{}{{\nentry:\n  %id = call i32 @llvm.amdgcn.workitem.id.x()\n",
                        function_attributes, subprogram);
    if (uses_value("%lane")) text += "  %lane = and i32 %id, 63\n";
    if (context_.uses_stack)
      text += "  %stack = alloca [64 x <4 x i32>], addrspace(5)\n  %slot = and i32 %n, 63\n";
    module_.declarations.insert("declare i32 @llvm.amdgcn.workitem.id.x()\n");
    module_.functions += std::format("{}{}}}\n", text, body);
    if (callable_) module_.attributes.insert("callable");
  }

 private:
  // `tag_kind`: 0 and 1 select no metadata, 2 alias scopes, and 3 TBAA tags.
  void addArrays(unsigned array_count, unsigned tag_kind) {
    std::vector<std::string> scopes;
    const std::string root = tag_kind == 2
                                 ? module_.addMetadata("distinct !{%}")
                                 : (tag_kind == 3 ? module_.addMetadata("!{!\"types\"}") : "");
    for (unsigned i = 0; i < array_count && tag_kind >= 2; ++i) {
      scopes.push_back(module_.addMetadata(
          tag_kind == 2 ? std::format("distinct !{{%, {}}}", root)
                        : std::format(R"(!{{!"array{}", {}, i64 0}})", i, root)));
    }
    for (unsigned i = 0; i < array_count; ++i) {
      IrContext::Array array{
          std::format("ptr addrspace(3) {}lds{}.", callable_ ? "%" : "@" + name_ + ".", i)};
      std::string other_scopes;
      for (const std::string& scope : scopes)
        other_scopes +=
            scope == scopes[i] ? "" : std::format("{}{}", other_scopes.empty() ? "" : ", ", scope);
      if (tag_kind == 2) {
        const std::string noalias = module_.addMetadata(std::format("!{{{}}}", other_scopes));
        const std::string own_scope = module_.addMetadata(std::format("!{{{}}}", scopes[i]));
        array.tags = std::format(", !alias.scope {}, !noalias {}", own_scope, noalias);
      }
      if (tag_kind == 3)
        array.tags = ", !tbaa " +
                     module_.addMetadata(std::format("!{{{}, {}, i64 0}}", scopes[i], scopes[i]));
      context_.arrays.push_back(std::move(array));
    }
    // The arrays must fit in 32 KiB together.
    context_.slot_count = array_count > 8 ? 1 : 4;
    array_word_count_ = 256 * context_.slot_count;
  }

  IrModule& module_;
  IrWriter writer_;
  IrContext context_;
  std::string name_;
  bool callable_;
  unsigned array_word_count_ = 0;
};

std::string generateSampleModule(const CompileOptions& options, const IrOp& op) {
  constexpr std::array<uint8_t, Input::kRecordSize> kZeroRecord{};
  IrModule module;
  FunctionGenerator function(options, module, "sample", 0);
  op.emit(function.getContext(), kZeroRecord);
  std::move(function).finishFunction("");
  return module.toString();
}

void addFunction(const Input& input, const std::string& name, const CompileOptions& options,
                 const SupportPredicate& is_supported, IrModule& module) {
  FunctionGenerator function(options, module, name, input.getBiasByte(1));
  const Family& family = options.getFamily();
  function.getContext().preferred_address_kind = input.getBiasByte(3) >> 4;
  // Half of the cases disable most groups other than the first, so that rare groups occur together.
  const unsigned disabled_groups = (input.getBiasByte(4) & 0x80) != 0
                                       ? (input.getBiasByte(2) | input.getBiasByte(3) << 8) << 1
                                       : 0;
  std::vector<const IrOp*> choices;
  const auto collect_choices = [&](IrGroupChoice choice) {
    choices.clear();
    for (const IrOp& op : getIrOps()) {
      if (op.group != choice.group || (disabled_groups >> toIndex(op.group) & 1) != 0 ||
          !family.hasAllFeatures(op.required_features) ||
          family.hasAnyFeature(op.excluded_features))
        continue;
      if (op.needs_uniform && function.getContext().writer.isDivergent()) continue;
      if (*op.construct == 0 || is_supported(options, op.construct, [&] {
            return generateSampleModule({options.target}, op);
          }))
        choices.push_back(&op);
    }
    return !choices.empty();
  };
  for (size_t i = 0; i < input.getRecordCount(kMaxIrRecords); ++i) {
    const Input::Record record = input.getRecord(i);
    selectWeighted(kIrGroups, record[0], collect_choices);
    choices[record[1] % choices.size()]->emit(function.getContext(), record);
  }
  emitDmaResultLoads(function.getContext());

  std::string function_attributes;
  const auto add_attribute = [&](bool is_enabled, const char* program_attribute,
                                 const char* function_attribute) {
    if (!is_enabled) return;
    function_attributes += std::format("{} ", function_attribute);
    module.attributes.insert(program_attribute);
  };
  const uint8_t attribute_bits = input.getBiasByte(4);
  add_attribute((attribute_bits & 3) == 3 && family.hasAllFeatures(kExpertMode), "expert-mode",
                "\"amdgpu-expert-scheduling-mode\"=\"true\"");
  add_attribute((attribute_bits & 28) == 28, "expanded-waits",
                "\"amdgpu-expand-waitcnt-profiling\"=\"true\"");
  add_attribute((attribute_bits & 96) == 96, "few-registers", "\"amdgpu-num-vgpr\"=\"64\"");
  // Release 23 uses this attribute instead of the subtarget feature (MM-TGATTR).
  add_attribute(options.features.find("+tgsplit") != std::string::npos, "tgsplit",
                "\"amdgpu-tg-split\"");
  std::move(function).finishFunction(function_attributes,
                                     /*has_debug_info=*/input.getRareOptionIndex() / 2 == 4);
}

}  // namespace

Program generateIr(std::span<const Input> inputs, const SupportPredicate& is_supported) {
  Program program{decodeCompileOptions(inputs.front(), is_supported)};
  IrModule module;
  for (size_t i = 0; i < inputs.size(); ++i)
    addFunction(inputs[i], std::format("k{}", i), program.options, is_supported, module);
  program.text = module.toString();
  program.attributes = std::move(module.attributes);
  program.attributes.emplace(program.options.getFamily().getName());
  if (program.options.global_isel) program.attributes.insert("global-isel");
  if (program.options.opt_level == 0) program.attributes.insert("O0");
  for (const std::string& flag : program.options.flags) program.attributes.insert(flag.substr(1));
  return program;
}

}  // namespace waitfuzz
