#include "src/lift/directives.h"

#include <algorithm>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/SubtargetFeature.h"

#include "src/support/format.h"

namespace waitfuzz {
namespace {

struct DirectivePair {
  llvm::StringLiteral first;
  llvm::StringLiteral second;
};

constexpr DirectivePair kBlockDelimiters[] = {
    {".amdgpu_metadata", ".end_amdgpu_metadata"},
    {".amd_kernel_code_t", ".end_amd_kernel_code_t"},
    {".amd_amdgpu_hsa_metadata", ".end_amd_amdgpu_hsa_metadata"},
    {".amdgpu_code_object_metadata", ".end_amdgpu_code_object_metadata"},
    {".amdgpu_runtime_metadata", ".end_amdgpu_runtime_metadata"},
    {".amdgpu_pal_metadata", ".end_amdgpu_pal_metadata"},
    {".amdgpu_info", ".end_amdgpu_info"}};

constexpr DirectivePair kRenamedDirectives[] = {
    {".amdhsa_kernel", kKernelDirective},           {".amdgpu_hsa_kernel", kKernelDirective},
    {".amdhsa_wavefront_size32", kWave32Directive}, {".amdhsa_memory_ordered", kOrderedDirective},
    {".amdhsa_tg_split", kSplitDirective},          {".amdgcn_target", kTargetDirective},
    {".amd_amdgpu_isa", kTargetDirective}};

bool isBlanked(llvm::StringRef name, llvm::StringRef operands) {
  for (const char* prefix :
       {".amdhsa_", ".end_amd", ".amd_amdgpu_", ".amdgpu_", ".hsa", ".cfi_", ".addrsig"}) {
    if (name.starts_with(prefix)) return true;
  }
  // The compiler's resource usage symbols may use operators from a later release.
  if (name == ".set" && (operands.starts_with("amdgpu.") || operands.contains("prefsize")))
    return true;
  return llvm::is_contained({".loc", ".loc_label", ".file", ".ident", ".prefalign", ".print"},
                            name);
}

void recordDeclaredTarget(llvm::StringRef name, llvm::StringRef operands,
                          DeclaredTarget& declared_target) {
  if (name == ".amdhsa_wavefront_size32" && operands.starts_with("0"))
    declared_target.wave64 = true;
  if ((name == ".amdgcn_target" || name == ".amd_amdgpu_isa") && !operands.contains('\\')) {
    (declared_target.id.empty() ? declared_target.id : declared_target.other_ids.emplace_back()) =
        operands.split('"').second.split('"').first;
  }
  if (!declared_target.id.empty()) return;
  unsigned major = 0;
  unsigned minor = 0;
  unsigned stepping = 0;
  const auto parse_integer = [&](unsigned& value) {
    operands = operands.ltrim(" \t,");
    return !operands.consumeInteger(10, value);
  };
  if (name == ".hsa_code_object_isa" && parse_integer(major) && parse_integer(minor) &&
      parse_integer(stepping)) {
    declared_target.id = std::format("gfx{}{}{:x}", major, minor, stepping);
  }
}

}  // namespace

DeclaredTarget blankDirectives(std::string& text) {
  DeclaredTarget declared_target;
  const auto overwrite_text = [&](llvm::StringRef part, llvm::StringRef replacement = "") {
    char* const start = text.data() + (part.data() - text.data());
    std::fill(llvm::copy(replacement, start), start + part.size(), ' ');
  };
  const DirectivePair* open_block = nullptr;
  llvm::StringRef opening_directive;
  for (const llvm::StringRef raw_line : llvm::split(text, '\n')) {
    const llvm::StringRef line = raw_line.ltrim(" \t");
    if (open_block != nullptr) {
      if (line.starts_with_insensitive(open_block->first))
        overwrite_text(opening_directive, kUnclosedDirective);
      if (line.starts_with_insensitive(open_block->second)) open_block = nullptr;
      overwrite_text(line);
      continue;
    }
    if (line.starts_with("```")) overwrite_text(line);  // Pasted from Markdown.
    if (!line.starts_with(".") || line.starts_with(".L") || line.starts_with(".long")) continue;
    const llvm::StringRef spelling =
        line.take_until([](char c) { return llvm::isSpace(c) || c == ';' || c == '/'; });
    const llvm::StringRef operands = line.drop_front(spelling.size()).ltrim();
    const std::string name = spelling.lower();
    recordDeclaredTarget(name, operands, declared_target);
    const auto matches_name = [&](const DirectivePair& pair) { return pair.first == name; };
    if (const DirectivePair* pair = llvm::find_if(kBlockDelimiters, matches_name);
        pair != std::end(kBlockDelimiters)) {
      open_block = pair;
      opening_directive = spelling;
    }
    if (const DirectivePair* pair = llvm::find_if(kRenamedDirectives, matches_name);
        pair != std::end(kRenamedDirectives)) {
      overwrite_text(spelling, pair->second);
    } else if (open_block != nullptr || isBlanked(name, operands)) {
      // A block comment that starts here may continue on the next line.
      overwrite_text(line.substr(0, line.find("/*")));
    } else if (name == ".section") {
      overwrite_text(line.substr(line.find(",#")));  // Releases up to 17 use SPARC flag syntax.
    }
  }
  if (open_block != nullptr) overwrite_text(opening_directive, kUnclosedDirective);
  return declared_target;
}

std::pair<std::string, std::string> splitTargetId(llvm::StringRef id) {
  const std::string lowercase_id = id.trim().lower();
  const size_t start = lowercase_id.find("gfx");
  const llvm::StringRef rest =
      llvm::StringRef(lowercase_id).substr(start == std::string::npos ? 0 : start);
  const llvm::StringRef name = rest.substr(0, rest.find_first_of(":+"));
  llvm::SubtargetFeatures features;
  for (const std::string feature : {"sramecc", "xnack"}) {
    // Code object version 3 uses the form "gfx906+xnack".
    if (rest.contains(feature)) features.AddFeature(feature, !rest.contains(feature + "-"));
  }
  return {name.str(), features.getString()};
}

}  // namespace waitfuzz
