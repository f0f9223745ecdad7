#include "src/program/source_reader.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBuffer.h"

#include "src/lift/container.h"
#include "src/lift/mc.h"
#include "src/support/files.h"

namespace waitfuzz {
namespace {

bool hasLineStartingWith(llvm::StringRef text, std::initializer_list<llvm::StringRef> prefixes) {
  return llvm::any_of(llvm::split(text, '\n'), [&](llvm::StringRef line) {
    return llvm::any_of(prefixes,
                        [&](llvm::StringRef prefix) { return line.ltrim().starts_with(prefix); });
  });
}

// Returns the first quoted string after `key`. Skips comments, which in LLVM's tests contain the
// expected output.
std::string findQuotedValue(llvm::StringRef text, llvm::StringRef key) {
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    const llvm::StringRef value = line.split(key).second;
    if (!value.empty() && !line.ltrim().starts_with(";") && !line.starts_with("#"))
      return value.split('"').second.split('"').first.str();
  }
  return "";
}

// The chip of the first #rocdl.target in `text`. Empty if there is none.
std::string findMlirChip(llvm::StringRef text) {
  const llvm::StringRef target = text.split("#rocdl.target<").second.split('>').first;
  return target.split("chip").second.split('"').second.split('"').first.str();
}

}  // namespace

bool looksLikeSource(llvm::StringRef text) {
  return hasLineStartingWith(text, {"define ", "target triple", "body:", "module ", "func.func",
                                    "llvm.func", "gpu.module"});
}

bool hasRunPassFlag(const CompileOptions& options) {
  return llvm::any_of(options.flags,
                      [](llvm::StringRef flag) { return flag.starts_with(kRunPassFlag); });
}

std::vector<std::string> takeRunPasses(CompileOptions& options) {
  std::vector<std::string> passes;
  std::erase_if(options.flags, [&](llvm::StringRef flag) {
    if (!flag.consume_front(kRunPassFlag)) return false;
    for (const llvm::StringRef pass : llvm::split(flag, ',')) passes.push_back(pass.str());
    return true;
  });
  return passes;
}

llvm::Expected<SourceText> readSource(const std::string& path) {
  auto buffer = openInput(path);
  if (!buffer) return buffer.takeError();
  return parseSource(path, (*buffer)->getBuffer());
}

llvm::Expected<SourceText> parseSource(const std::string& path, llvm::StringRef bytes) {
  if (llvm::Error error = checkTextSize(bytes.size())) return error;
  SourceText source{path == "-" ? "<stdin>" : path, bytes.str(), Language::Bitcode};
  if (llvm::identify_magic(bytes) == llvm::file_magic::bitcode) return source;
  const std::optional<Language> named_language = findLanguage(path);
  if (isContainer(bytes) || named_language == Language::Assembly) {
    return llvm::createStringError(
        "is machine code, and `verify` takes a source program. Use `waitfuzz check`");
  }
  if (llvm::Error error = decodeText(bytes.str(), "it").moveInto(source.text)) return error;
  if (llvm::StringRef(source.text).trim().empty()) return llvm::createStringError("is empty");
  if (source.text.find('\0') != std::string::npos)
    return llvm::createStringError("is a binary file, but not LLVM bitcode");
  source.language = Language::Ir;
  if (llvm::is_contained({Language::Ir, Language::Mir, Language::Mlir}, named_language)) {
    source.language = *named_language;
  } else if (hasLineStartingWith(source.text, {"body:"})) {
    source.language = Language::Mir;
  } else if (hasLineStartingWith(source.text, {"module ", "func.func", "llvm.func", "gpu.module",
                                               "\"builtin.module"})) {
    source.language = Language::Mlir;
  }
  return source;
}

llvm::Expected<CompileOptions> completeCompileOptions(const SourceText& source,
                                                      CompileOptions options,
                                                      bool has_external_compiler) {
  std::string mcpu = source.language == Language::Mlir
                         ? findMlirChip(source.text)
                         : findQuotedValue(source.text, "\"target-cpu\"=");
  std::string triple =
      source.language == Language::Mlir ? "" : findQuotedValue(source.text, "target triple");
  if (source.language == Language::Bitcode) {
    llvm::LLVMContext context;
    auto module = llvm::getLazyBitcodeModule({source.text, source.name}, context);
    if (!module && !has_external_compiler) return module.takeError();
    if (!module) llvm::consumeError(module.takeError());
    mcpu = triple = "";
    for (const llvm::Function& function :
         module ? (*module)->functions() : llvm::iterator_range<llvm::Module::iterator>({}, {})) {
      triple = function.getParent()->getTargetTriple().str();
      if (mcpu.empty()) mcpu = function.getFnAttribute("target-cpu").getValueAsString();
    }
  }
  if (options.triple.empty()) options.triple = triple;
  if (options.triple.empty()) {
    // HSA has no graphics shaders.
    const bool has_graphics_shader =
        llvm::any_of(std::array{"ps", "vs", "gs", "cs", "hs", "es", "ls"}, [&](const char* stage) {
          return source.language != Language::Bitcode &&
                 llvm::StringRef(source.text).contains(std::string(" amdgpu_") + stage + " ");
        });
    options.triple = has_graphics_shader ? "amdgcn--" : kTriple;
  }
  if (!llvm::Triple(llvm::Triple::normalize(options.triple)).isAMDGCN())
    return llvm::createStringError("is for " + options.triple + ", which is not an amdgcn triple");
  const bool overridden = source.language == Language::Mlir && options.target != nullptr;
  if (const Target* file_target = findGpu(mcpu); file_target != nullptr && !overridden)
    options.target = file_target;
  // A function's "target-cpu" attribute overrides the backend's target, so --mcpu would not help.
  if (source.language != Language::Mlir && mcpu.starts_with("gfx") && findGpu(mcpu) == nullptr) {
    return llvm::createStringError("is for " + mcpu +
                                   ", which is not known. To check it as another GPU, change its "
                                   "\"target-cpu\" attribute");
  }
  if (options.target == nullptr)
    return llvm::createStringError(
        "names no GPU that is known. Give one with --mcpu, as in --mcpu gfx942");

  return options;
}

}  // namespace waitfuzz
