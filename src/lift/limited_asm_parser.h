// LLVM's assembler has no limits on expansion or nesting. This parser wraps the AMDGPU target
// parser, inspects each statement, and stops the assembler when a limit is exceeded.
#pragma once

#include <cstdint>
#include <memory>

#include "llvm/MC/MCParser/MCTargetAsmParser.h"

#include "src/lift/expansions.h"
#include "src/lift/sources.h"

namespace waitfuzz {

class LimitedAsmParser : public llvm::MCTargetAsmParser {
 public:
  // Installs itself as the target parser of `parser`.
  LimitedAsmParser(llvm::MCAsmParser& parser, const llvm::MCSubtargetInfo& subtarget,
                   Sources& sources, ExpansionMap& expansions);

  // Inserts an end-of-file token after the current statement.
  void stopParsing();
  bool isStopped() const { return stopped_; }

 private:
  bool parseInstruction(llvm::ParseInstructionInfo& info, llvm::StringRef name,
                        llvm::SMLoc location, llvm::OperandVector& operands) override;
  llvm::ParseStatus parseDirective(llvm::AsmToken directive) override;
  bool tokenIsStartOfStatement(llvm::AsmToken::TokenKind) override;
  bool parsePrimaryExpr(const llvm::MCExpr*& result, llvm::SMLoc& end) override;

  bool matchAndEmitInstruction(llvm::SMLoc location, unsigned& opcode,
                               llvm::OperandVector& operands, llvm::MCStreamer& out,
                               uint64_t& error, bool is_inline) override {
    return target_parser_->matchAndEmitInstruction(location, opcode, operands, out, error,
                                                   is_inline);
  }
  bool parseRegister(llvm::MCRegister& result, llvm::SMLoc& start, llvm::SMLoc& end) override {
    return target_parser_->parseRegister(result, start, end);
  }
  llvm::ParseStatus tryParseRegister(llvm::MCRegister& result, llvm::SMLoc& start,
                                     llvm::SMLoc& end) override {
    return target_parser_->tryParseRegister(result, start, end);
  }
  void convertToMapAndConstraints(unsigned kind, const llvm::OperandVector& operands) override {
    target_parser_->convertToMapAndConstraints(kind, operands);
  }
  void onBeginOfFile() override { target_parser_->onBeginOfFile(); }

  void countExpansions();
  // As in LLVM's parsers, these return true on failure.
  bool peekCount(uint64_t& count);
  bool checkExpansionLimits(llvm::SMLoc location, uint64_t additional_size);
  bool reportLimitError(llvm::SMLoc location, const char* message);

  std::unique_ptr<llvm::MCTargetAsmParser> target_parser_;
  Sources& sources_;
  ExpansionMap& expansions_;
  const char* last_statement_ = nullptr;
  unsigned buffer_count_ = 1;
  uint64_t expanded_size_ = 0;
  unsigned include_count_ = 0;
  unsigned expression_depth_ = 0;
  bool stopped_ = false;
};

}  // namespace waitfuzz
