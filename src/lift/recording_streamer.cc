#include "src/lift/recording_streamer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCAssembler.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCELFObjectWriter.h"
#include "llvm/MC/MCParser/MCAsmParserExtension.h"
#include "llvm/MC/MCSectionELF.h"
#include "llvm/MC/MCSymbolELF.h"

#include "src/lift/directives.h"
#include "src/lift/mc.h"

namespace waitfuzz {
namespace {

std::unique_ptr<llvm::MCAsmBackend> makeBackend(const llvm::MCContext& context) {
  return std::unique_ptr<llvm::MCAsmBackend>(getMcTables().target->createMCAsmBackend(
      *context.getSubtargetInfo(), *getMcTables().registers, getMcTables().options));
}

// The writer is never asked to produce output.
std::unique_ptr<llvm::MCObjectWriter> makeWriter(const llvm::MCContext& context) {
  static llvm::raw_null_ostream null_stream;
  return makeBackend(context)->createObjectWriter(null_stream);
}

}  // namespace

RecordingStreamer::RecordingStreamer(llvm::MCContext& context, const Target& target,
                                     const Modes& modes)
    : MCELFStreamer(context, makeBackend(context), makeWriter(context),
                    std::unique_ptr<llvm::MCCodeEmitter>(getMcTables().target->createMCCodeEmitter(
                        *getMcTables().instructions, context))),
      target_(target),
      modes_(modes) {
  getMcTables().target->createNullTargetStreamer(*this);
}

void RecordingStreamer::attachParser(llvm::MCAsmParser& parser) {
  parser_ = &parser;
  // The parser never dereferences the extension pointer; it only passes it to the handler.
  const auto handle_directive = [](llvm::MCAsmParserExtension* self, llvm::StringRef directive,
                                   llvm::SMLoc) {
    return reinterpret_cast<RecordingStreamer*>(self)->handleDirective(directive);
  };
  for (const llvm::StringRef directive : {kKernelDirective, kWave32Directive, kOrderedDirective,
                                          kSplitDirective, kTargetDirective, kUnclosedDirective}) {
    parser.addDirectiveHandler(
        directive, {reinterpret_cast<llvm::MCAsmParserExtension*>(this), handle_directive});
  }
}

bool RecordingStreamer::checkTargetId() {
  const llvm::SMLoc location = parser_->getTok().getLoc();
  const auto id =
      splitTargetId(parser_->parseStringToEndOfStatement().split('"').second.split('"').first);
  if (!llvm::StringRef(id.first).starts_with("gfx")) return parser_->parseEOL();
  const Target* declared_target = findGpu(id.first);
  if (!target_id_) target_id_ = id;
  if (id != target_id_ || (declared_target != nullptr && declared_target != &target_)) {
    return parser_->Error(location,
                          "this target differs from that of the code before it. Put each target's "
                          "code in its own file");
  }
  return parser_->parseEOL();
}

bool RecordingStreamer::handleDirective(llvm::StringRef directive) {
  if (directive == kUnclosedDirective)
    return parser_->TokError("this block of metadata has no directive that ends it");
  if (directive == kTargetDirective) return checkTargetId();
  if (directive == kKernelDirective) {
    // The backend prints this name unquoted, whatever characters it contains.
    const llvm::StringRef name =
        parser_->parseStringToEndOfStatement().split("/*").first.trim().trim('"');
    if (name.empty()) return parser_->TokError("expected the name of a kernel");
    current_kernel_modes_ = &kernel_modes_.try_emplace(name, modes_).first->second;
    return parser_->parseEOL();
  }
  int64_t value = 0;
  if (parser_->parseAbsoluteExpression(value)) return true;
  if (current_kernel_modes_ != nullptr) {
    if (directive == kWave32Directive)
      current_kernel_modes_->wave32 = value != 0 && target_.hasFeature(kWave32);
    if (directive == kOrderedDirective) current_kernel_modes_->memory_ordered = value != 0;
    if (directive == kSplitDirective) current_kernel_modes_->flat_is_global |= value != 0;
  }
  return parser_->parseEOL();
}

void RecordingStreamer::recordOrigin(llvm::SMLoc location, bool is_data) {
  emitted_.push_back({getCurrentFragment(),
                      {static_cast<uint32_t>(getCurFragSize()), is_data, location.getPointer()}});
}

void RecordingStreamer::emitInstruction(const llvm::MCInst& instruction,
                                        const llvm::MCSubtargetInfo& subtarget) {
  const uint32_t index = emitted_.size();
  recordOrigin(instruction.getLoc(), /*is_data=*/false);
  const llvm::MCInstrDesc& description = getMcTables().instructions->get(instruction.getOpcode());
  if (description.isBranch() || description.isCall()) {
    for (const llvm::MCOperand& operand : instruction) {
      const auto* label =
          operand.isExpr() ? llvm::dyn_cast<llvm::MCSymbolRefExpr>(operand.getExpr()) : nullptr;
      if (label != nullptr)
        branch_targets_.try_emplace(&label->getSymbol(), getCurrentSectionOnly());
    }
  }
  if (!canDisassemble(*target_.family)) {
    llvm::SmallString<16> bytes;
    llvm::SmallVector<llvm::MCFixup> fixups;
    getAssembler().getEmitter().encodeInstruction(instruction, bytes, fixups, subtarget);
    (parsed_instructions_[index] = instruction).setFlags(bytes.size());
  }
  MCELFStreamer::emitInstruction(instruction, subtarget);
}

void RecordingStreamer::emitBytes(llvm::StringRef bytes) {
  if (getCurrentSectionOnly()->isText()) recordOrigin(parser_->getTok().getLoc(), /*is_data=*/true);
  MCELFStreamer::emitBytes(bytes);
}

void RecordingStreamer::emitValueImpl(const llvm::MCExpr* value, unsigned size,
                                      llvm::SMLoc location) {
  const llvm::MCSection& section = *getCurrentSectionOnly();
  // No instruction depends on such a value, and a compiler may leave one that cannot be resolved.
  if (!section.isText() && !section.hasInstructions()) return emitZeros(size);
  recordOrigin(parser_->getTok().getLoc(), /*is_data=*/true);
  MCELFStreamer::emitValueImpl(value, size, location);
}

// The layout allocates all padding before the size of the code is known.
void RecordingStreamer::emitValueToAlignment(llvm::Align alignment, int64_t fill, uint8_t fill_size,
                                             unsigned max_size) {
  constexpr uint64_t kPageSize = 4096;
  if (alignment > kPageSize) max_padding_ += max_size != 0 ? max_size : alignment.value();
  if (max_padding_ > kMaxCodeBytes) {
    getContext().reportError(parser_->getTok().getLoc(),
                             "alignment pads the code beyond the limit of 256 MiB");
    alignment = llvm::Align(1);
  }
  MCELFStreamer::emitValueToAlignment(alignment, fill, fill_size, max_size);
}

// A code fragment may branch to undefined labels. Each is defined at a separate word past the end
// of the section.
void RecordingStreamer::defineMissingLabels() {
  for (const auto& [symbol, section] : branch_targets_) {
    if (!symbol->isUndefined() || symbol->isVariable()) continue;
    switchSection(section);
    emitZeros(4);
    emitLabel(const_cast<llvm::MCSymbol*>(symbol));
    undefined_labels_.insert(symbol);
  }
}

void RecordingStreamer::addLabels(llvm::MapVector<const llvm::MCSection*, Section>& sections) {
  for (const llvm::MCSymbol& symbol : getAssembler().symbols()) {
    if (symbol.isVariable() || !symbol.isInSection() || symbol.getName().empty()) continue;
    auto* const section = sections.find(&symbol.getSection());
    const auto& elf = static_cast<const llvm::MCSymbolELF&>(symbol);
    if (section == sections.end() || elf.getType() == llvm::ELF::STT_SECTION) continue;
    Label label{static_cast<uint32_t>(getAssembler().getSymbolOffset(symbol)), Label::Kind::Local,
                symbol.getName()};
    if (symbol.isTemporary()) label.kind = Label::Kind::Temporary;
    if (elf.getBinding() != llvm::ELF::STB_LOCAL) label.kind = Label::Kind::Global;
    if (elf.getType() == llvm::ELF::STT_FUNC) label.kind = Label::Kind::Function;
    if (const auto kernel = kernel_modes_.find(label.name); kernel != kernel_modes_.end()) {
      label.kind = Label::Kind::Kernel;
      label.modes = kernel->second;
    }
    if (int64_t size = 0; elf.getSize() != nullptr &&
                          elf.getSize()->evaluateKnownAbsolute(size, getAssembler()) && size >= 0 &&
                          size <= std::ssize(section->second.bytes)) {
      label.end = label.offset + size;
    }
    if (undefined_labels_.contains(&symbol)) {
      label.kind = Label::Kind::Missing;
      llvm::ArrayRef<uint8_t>& bytes = section->second.bytes;
      bytes = bytes.take_front(label.offset - 4);
    }
    section->second.labels.push_back(label);
  }
}

Code RecordingStreamer::layOutCode() {
  defineMissingLabels();
  llvm::MCAssembler& assembler = getAssembler();
  assembler.layout();
  Code code{&target_, modes_};
  llvm::MapVector<const llvm::MCSection*, Section> sections;
  uint64_t total_size = 0;
  for (const llvm::MCSection& source : assembler) {
    if ((!source.isText() && !source.hasInstructions()) || source.isBssSection()) continue;
    total_size += assembler.getSectionAddressSize(source);
    if (total_size > kMaxCodeBytes)
      getContext().reportError({}, "the code is larger than the limit of 256 MiB");
    if (getContext().hadError()) return code;
    llvm::raw_svector_ostream out(contents_.emplace_back());
    assembler.writeSectionData(out, &source);
    Section& section = sections[&source];
    section.bytes = llvm::arrayRefFromStringRef(contents_.back());
    for (const llvm::ELFRelocationEntry& relocation :
         getWriter().Relocations.lookup(static_cast<const llvm::MCSectionELF*>(&source))) {
      section.relocations.push_back(relocation.Offset);
    }
  }
  Section* section = nullptr;
  uint32_t index = 0;
  for (const llvm::MCSection* previous_section = nullptr; auto [fragment, origin] : emitted_) {
    llvm::MCSection* parent = fragment->getParent();
    if (std::exchange(previous_section, parent) != parent || section == nullptr)
      section = &sections[parent];
    origin.offset += assembler.getFragmentOffset(*fragment);
    section->origins.push_back(origin);
    if (const auto parsed = parsed_instructions_.find(index++);
        parsed != parsed_instructions_.end()) {
      section->parsed_instructions[origin.offset] = parsed->second;
    }
  }
  emitted_ = {};
  addLabels(sections);
  for (auto& [source, output_section] : sections) {
    output_section.sortByOffset();
    if (!output_section.origins.empty()) code.sections.push_back(std::move(output_section));
  }
  return code;
}

}  // namespace waitfuzz
