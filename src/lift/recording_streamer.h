// An object streamer that records each instruction's source position, and returns the sections as
// Code.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/MC/MCELFStreamer.h"
#include "llvm/MC/MCParser/MCAsmParser.h"

#include "src/lift/code.h"

namespace waitfuzz {

// The maximum total code size of one assembly file, after macro expansion.
inline constexpr uint64_t kMaxCodeBytes = 256 << 20;

class RecordingStreamer : public llvm::MCELFStreamer {
 public:
  RecordingStreamer(llvm::MCContext& context, const Target& target, const Modes& modes);

  // Registers handlers for the directives that directives.h renames.
  void attachParser(llvm::MCAsmParser& parser);

  // Errors are reported to the MCContext. The returned Code is valid for this streamer's lifetime.
  Code layOutCode();

  void emitInstruction(const llvm::MCInst& instruction,
                       const llvm::MCSubtargetInfo& subtarget) override;
  void emitBytes(llvm::StringRef bytes) override;
  void emitValueImpl(const llvm::MCExpr* value, unsigned size, llvm::SMLoc location) override;

  void emitValueToAlignment(llvm::Align alignment, int64_t fill, uint8_t fill_size,
                            unsigned max_size) override;

 private:
  struct EmittedItem {
    const llvm::MCFragment* fragment;
    Origin origin;  // Its offset is relative to `fragment`.
  };

  void recordOrigin(llvm::SMLoc location, bool is_data);
  bool checkTargetId();
  bool handleDirective(llvm::StringRef directive);
  void defineMissingLabels();
  void addLabels(llvm::MapVector<const llvm::MCSection*, Section>& sections);

  const Target& target_;
  Modes modes_;
  llvm::MCAsmParser* parser_ = nullptr;
  std::optional<std::pair<std::string, std::string>> target_id_;
  uint64_t max_padding_ = 0;
  std::vector<EmittedItem> emitted_;
  llvm::DenseMap<uint32_t, llvm::MCInst> parsed_instructions_;  // Keyed by index in emitted_.
  llvm::MapVector<const llvm::MCSymbol*, llvm::MCSection*> branch_targets_;
  llvm::SmallPtrSet<const llvm::MCSymbol*, 4> undefined_labels_;
  llvm::StringMap<Modes> kernel_modes_;
  Modes* current_kernel_modes_ = nullptr;
  std::deque<llvm::SmallString<0>> contents_;
};

}  // namespace waitfuzz
