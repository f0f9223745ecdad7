#include "src/lift/assembler.h"

#include <algorithm>

#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCObjectFileInfo.h"
#include "llvm/MC/MCSymbol.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/TargetParser/SubtargetFeature.h"
#include "llvm/TargetParser/TargetParser.h"

#include "src/lift/limited_asm_parser.h"
#include "src/lift/mc.h"
#include "src/lift/recording_streamer.h"
#include "src/lift/recovery.h"
#include "src/support/format.h"

namespace waitfuzz {
namespace {

constexpr size_t kMaxShownErrors = 5;
// The assembler is stopped after this many errors.
constexpr size_t kMaxErrors = 1000;

// Returns the candidate feature strings, the most likely first.
std::vector<std::string> guessFeatures(const AssemblerOptions& options, const SourceFile& file) {
  std::vector<std::string> candidates = {options.features};
  const auto add_alternatives = [&](llvm::StringRef feature, const std::string& preferred,
                                    const std::string& alternative) {
    if (llvm::StringRef(options.features).contains(feature)) return;
    std::vector<std::string> expanded;
    for (const std::string& choice : {preferred, alternative}) {
      for (const std::string& prefix : candidates) {
        llvm::SubtargetFeatures features(prefix);
        features.AddFeature(choice);
        expanded.push_back(features.getString());
      }
    }
    candidates = std::move(expanded);
  };
  const llvm::StringRef text = file.preprocessed_text;
  if (options.target->hasFeature(kTrue16)) {
    const bool uses_register_halves = text.contains(".l,") || text.contains(".h,");
    add_alternatives("real-true16", uses_register_halves ? "+real-true16" : "-real-true16",
                     uses_register_halves ? "-real-true16" : "+real-true16");
  }
  if (options.target->family->hasAllFeatures(kWave32 | kWave64)) {
    const bool wave64 = file.declared_target.wave64 || text.contains("saveexec_b64");
    add_alternatives("wavefrontsize", wave64 ? "+wavefrontsize64" : "+wavefrontsize32",
                     wave64 ? "+wavefrontsize32" : "+wavefrontsize64");
  }
  return candidates;
}

// LLVM predefines these symbols for every triple except amdhsa, where a file may define them.
constexpr const char* kVersionSymbols[] = {".option.machine_version_major",
                                           ".option.machine_version_minor",
                                           ".option.machine_version_stepping"};

}  // namespace

class Assembly::Invocation {
 public:
  Invocation(Sources& sources, const AssemblerOptions& options, bool defines_version)
      : sources_(sources),
        source_manager_(sources.createSourceManager(options.include_directories)),
        expansions_(sources, *source_manager_),
        subtarget_(getSubtarget(*options.target, options.features)),
        context_(getMcTables().triple, getMcTables().asm_info.get(), getMcTables().registers.get(),
                 &subtarget_, source_manager_.get(), &getMcTables().options),
        object_file_info_(getMcTables().target->createMCObjectFileInfo(context_, /*PIC=*/true)) {
    context_.setObjectFileInfo(object_file_info_.get());
    context_.setUseNamesOnTempLabels(true);
    source_manager_->setDiagHandler(
        [](const llvm::SMDiagnostic& diagnostic, void* invocation) {
          static_cast<Invocation*>(invocation)->handleDiagnostic(diagnostic);
        },
        this);
    context_.setDiagnosticHandler(
        [this](const llvm::SMDiagnostic& diagnostic, auto&&...) { handleDiagnostic(diagnostic); });
    streamer_ = std::make_unique<RecordingStreamer>(
        context_, *options.target, computeModes(*options.target, options.features));
    parser_.reset(
        llvm::createMCAsmParser(*source_manager_, context_, *streamer_, *getMcTables().asm_info));
    target_parser_ = std::make_unique<LimitedAsmParser>(*parser_, subtarget_, sources, expansions_);
    streamer_->attachParser(*parser_);
    const auto [major, minor, stepping] = llvm::AMDGPU::getIsaVersion(options.target->name);
    for (const auto [name, value] :
         llvm::zip(kVersionSymbols, std::array{major, minor, stepping})) {
      if (defines_version) context_.setSymbolValue(*streamer_, name, value);
    }
    for (const auto& [name, value] : options.symbols)
      context_.setSymbolValue(*streamer_, name, value);
  }

  bool runAssembler() {
    if (!parser_->Run(/*NoInitialTextSection=*/false, /*NoFinalize=*/true))
      code_ = streamer_->layOutCode();
    code_.from_listing = sources_.getMainFile().is_listing;
    code_.may_be_compiled =
        code_.from_listing || sources_.getMainFile().text.contains(".Lfunc_end");
    return error_count_ == 0;
  }

  bool usesUndefinedVersion() const {
    return llvm::any_of(kVersionSymbols, [&](const char* name) {
      const llvm::MCSymbol* symbol = context_.lookupSymbol(name);
      return symbol != nullptr && !symbol->isVariable();
    });
  }

  const ExpansionMap& getExpansions() const { return expansions_; }

  const Code& getCode() const { return code_; }
  size_t getErrorCount() const { return error_count_; }
  bool hasExceededLimit() const { return target_parser_->isStopped() && error_count_ < kMaxErrors; }
  llvm::Error makeError() const {
    std::string text = llvm::StringRef(errors_).rtrim().str();
    if (error_count_ > kMaxShownErrors)
      text += std::format("\nand {}{} more errors", target_parser_->isStopped() ? "at least " : "",
                          error_count_ - kMaxShownErrors);
    return llvm::createStringError(text);
  }

 private:
  void handleDiagnostic(const llvm::SMDiagnostic& diagnostic) {
    const std::optional<SourceLocation> location =
        sources_.findLocation(diagnostic.getLoc().getPointer());
    if (diagnostic.getKind() == llvm::SourceMgr::DK_Error && ++error_count_ == kMaxErrors)
      target_parser_->stopParsing();
    if (diagnostic.getKind() != llvm::SourceMgr::DK_Note) {
      is_showing_diagnostic_ =
          diagnostic.getKind() == llvm::SourceMgr::DK_Error && error_count_ <= kMaxShownErrors;
    }
    if (!is_showing_diagnostic_) return;
    constexpr size_t kMaxWidth = 200;
    const llvm::StringRef line =
        location ? location->file->getLine(location->line) : diagnostic.getLineContents();
    errors_ += location ? std::format("{}:{}", location->file->name, location->line)
                        : sources_.getMainFile().name;
    errors_ += std::format(": {}\n", diagnostic.getMessage());
    if (!line.trim().empty()) errors_ += std::format("  {}\n", line.trim().take_front(kMaxWidth));
  }

  Sources& sources_;
  std::unique_ptr<llvm::SourceMgr> source_manager_;
  ExpansionMap expansions_;
  const llvm::MCSubtargetInfo& subtarget_;
  llvm::MCContext context_;
  std::unique_ptr<llvm::MCObjectFileInfo> object_file_info_;
  std::unique_ptr<RecordingStreamer> streamer_;
  std::unique_ptr<llvm::MCAsmParser> parser_;
  std::unique_ptr<LimitedAsmParser> target_parser_;
  Code code_;
  std::string errors_;
  size_t error_count_ = 0;
  bool is_showing_diagnostic_ = false;
};

llvm::Expected<std::unique_ptr<Assembly>> Assembly::assembleFile(SourceFile file,
                                                                 AssemblerOptions options) {
  auto assembly = std::make_unique<Assembly>(std::move(file), std::move(options));
  const std::vector<std::string> feature_candidates =
      guessFeatures(assembly->options_, assembly->sources_.getMainFile());
  bool defines_version = false;
  for (size_t i = 0; i < feature_candidates.size();) {
    assembly->options_.features = feature_candidates[i];
    auto invocation =
        std::make_unique<Invocation>(assembly->sources_, assembly->options_, defines_version);
    bool succeeded = false;
    if (!runWithCrashRecovery([&] { succeeded = invocation->runAssembler(); })) {
      llvm::BuryPointer(std::move(invocation));
      return llvm::createStringError(
          "LLVM's assembler crashes on it, as it does where operators, registers or symbols nest "
          "too deeply for its stack");
    }
    if (invocation->hasExceededLimit() && invocation->getErrorCount() == 1)
      return invocation->makeError();
    if (invocation->usesUndefinedVersion() && !std::exchange(defines_version, true)) continue;
    ++i;
    if (!assembly->invocation_ ||
        invocation->getErrorCount() < assembly->invocation_->getErrorCount())
      assembly->invocation_ = std::move(invocation);
    if (succeeded) return assembly;
  }
  return assembly->invocation_->makeError();
}

Assembly::Assembly(SourceFile file, AssemblerOptions options)
    : sources_(std::move(file)), options_(std::move(options)) {}

Assembly::~Assembly() = default;

const Code& Assembly::getCode() const { return invocation_->getCode(); }

SourceLocation Assembly::getLocation(const Origin& origin) const {
  return invocation_->getExpansions().findLocation(origin.text);
}

}  // namespace waitfuzz
