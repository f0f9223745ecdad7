#include "src/lift/limited_asm_parser.h"

#include <algorithm>
#include <optional>

#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCExpr.h"
#include "llvm/MC/MCParser/AsmLexer.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/SaveAndRestore.h"

#include "src/lift/mc.h"

namespace waitfuzz {
namespace {

using llvm::AsmToken;

constexpr uint64_t kMaxExpandedBytes = 128 << 20;
constexpr unsigned kMaxExpansions = 2'000'000;
constexpr unsigned kMaxIncludes = 10'000;
constexpr unsigned kMaxExpressionDepth = 200;

bool isRepeatDirective(llvm::StringRef directive) {
  return directive.equals_insensitive(".rept") || directive.equals_insensitive(".rep");
}

// Returns whether `directive` emits a value repeatedly, with its first operand as the count.
bool isFillDirective(llvm::StringRef directive) {
  const llvm::StringRef stem = directive.drop_front().split('.').first;
  return stem.equals_insensitive("fill") || stem.equals_insensitive("ds") ||
         stem.equals_insensitive("dcb");
}

// Returns how many times `directive` repeats its block, as far as `operands` are literals. Returns
// std::nullopt if it is not a repeat directive.
std::optional<uint64_t> getRepeatCount(llvm::StringRef directive, llvm::StringRef operands) {
  const llvm::StringRef values = operands.split(',').second.split(';').first.trim();
  uint64_t count = 1;
  if (directive.equals_insensitive(".irpc")) return values.size();
  if (directive.equals_insensitive(".irp")) return values.count(',') + 1;
  if (!isRepeatDirective(directive)) return std::nullopt;
  llvm::to_integer(operands.trim(), count);
  return count;
}

llvm::StringRef getRestOfLine(const char* text) { return {text, strcspn(text, "\n")}; }

// Estimates the expanded size of `text` up to the matching .endr. Each backslash adds
// `substitution_size` bytes.
uint64_t estimateBlockSize(const char* text, uint64_t count, uint64_t substitution_size) {
  uint64_t size = 0;
  llvm::SmallVector<uint64_t> factors = {count};
  while (*text != 0 && !factors.empty()) {
    const llvm::StringRef line = getRestOfLine(text);
    text = line.end() + (*line.end() != 0 ? 1 : 0);
    size = llvm::SaturatingMultiplyAdd<uint64_t>(
        factors.back(), line.size() + 1 + line.count('\\') * substitution_size, size);
    const auto [word, rest] = llvm::getToken(line);
    if (word.starts_with_insensitive(".endr")) factors.pop_back();
    if (const std::optional<uint64_t> nested_count = getRepeatCount(word, rest))
      factors.push_back(llvm::SaturatingMultiply(factors.back(), *nested_count));
  }
  return size;
}

}  // namespace

LimitedAsmParser::LimitedAsmParser(llvm::MCAsmParser& parser,
                                   const llvm::MCSubtargetInfo& subtarget, Sources& sources,
                                   ExpansionMap& expansions)
    : MCTargetAsmParser(getMcTables().options, subtarget, *getMcTables().instructions),
      target_parser_(getMcTables().target->createMCAsmParser(
          subtarget, parser, *getMcTables().instructions, getMcTables().options)),
      sources_(sources),
      expansions_(expansions) {
  parser.setTargetParser(*this);
}

void LimitedAsmParser::stopParsing() {
  stopped_ = true;
  getLexer().UnLex(AsmToken(AsmToken::Eof, getTok().getString()));
}

bool LimitedAsmParser::parseInstruction(llvm::ParseInstructionInfo& info, llvm::StringRef name,
                                        llvm::SMLoc location, llvm::OperandVector& operands) {
  return checkExpansionLimits(location, 0) ||
         target_parser_->parseInstruction(info, name, location, operands);
}

// Each expansion ends in a directive, so this also runs for expansions without instructions.
llvm::ParseStatus LimitedAsmParser::parseDirective(AsmToken directive) {
  const llvm::StringRef name = directive.getString();
  sources_.setVerbatimIncludes(name.equals_insensitive(".incbin"));
  if (name.equals_insensitive(".include") && ++include_count_ > kMaxIncludes)
    return reportLimitError(directive.getLoc(),
                            "files are included more often than the limit of 10,000");
  uint64_t additional_size = 0;
  if ((isRepeatDirective(name) || isFillDirective(name)) && peekCount(additional_size))
    return llvm::ParseStatus::Failure;
  const llvm::StringRef operands = getRestOfLine(directive.getEndLoc().getPointer());
  if (isFillDirective(name)) {
    // Each filled value is counted as the size of a short line.
    additional_size = llvm::SaturatingMultiply(additional_size, uint64_t{8});
  } else if (isRepeatDirective(name)) {
    additional_size = estimateBlockSize(operands.end(), additional_size, 0);
  } else if (const std::optional<uint64_t> count = getRepeatCount(name, operands)) {
    additional_size = estimateBlockSize(operands.end(), *count, operands.size() / (*count + 1));
  }
  if (checkExpansionLimits(directive.getLoc(), additional_size)) return llvm::ParseStatus::Failure;
  if (isFillDirective(name)) expanded_size_ += additional_size;
  return target_parser_->parseDirective(directive);
}

// The parser calls this before each statement. It is the only hook that precedes a macro expansion.
bool LimitedAsmParser::tokenIsStartOfStatement(AsmToken::TokenKind) {
  const llvm::StringRef name = getTok().getString();
  countExpansions();
  last_statement_ = name.data();
  const llvm::MCAsmMacro* macro = getContext().lookupMacro(name);
  if (macro == nullptr) return false;
  uint64_t max_argument_size = getRestOfLine(name.end()).size();
  for (const llvm::MCAsmMacroParameter& parameter : macro->Parameters) {
    if (!parameter.Value.empty())
      max_argument_size = std::max<uint64_t>(
          max_argument_size, getRestOfLine(parameter.Value[0].getLoc().getPointer()).size());
  }
  const uint64_t additional_size = macro->Body.size() + macro->Body.count('\\') * max_argument_size;
  if (expanded_size_ + additional_size > kMaxExpandedBytes) {
    // The statement is then parsed as an instruction or a directive, which reports the limit.
    expanded_size_ += additional_size;
    getContext().undefineMacro(name);
  }
  return false;
}

bool LimitedAsmParser::parsePrimaryExpr(const llvm::MCExpr*& result, llvm::SMLoc& end) {
  const llvm::SaveAndRestore saved_depth(expression_depth_, expression_depth_ + 1);
  if (expression_depth_ > kMaxExpressionDepth)
    return Error(getTok().getLoc(), "the expression nests deeper than the limit of 200");
  return target_parser_->parsePrimaryExpr(result, end);
}

// Evaluates the first operand, then restores its tokens for the parser to read again.
bool LimitedAsmParser::peekCount(uint64_t& count) {
  llvm::AsmLexer& lexer = getLexer();
  const auto is_at_end = [&] {
    return lexer.is(AsmToken::EndOfStatement) || lexer.is(AsmToken::Eof);
  };
  llvm::SmallVector<AsmToken> tokens;
  for (; !is_at_end(); lexer.Lex()) tokens.push_back(lexer.getTok());
  const auto restore_tokens = [&] {
    while (!is_at_end()) lexer.Lex();
    for (const AsmToken& token : llvm::reverse(tokens)) lexer.UnLex(token);
  };
  restore_tokens();
  const llvm::MCExpr* expression = nullptr;
  if (getParser().parseExpression(expression)) return true;
  restore_tokens();
  int64_t value = 0;
  if (expression->evaluateAsAbsolute(value) && value > 0) count = value;
  return false;
}

void LimitedAsmParser::countExpansions() {
  const llvm::SourceMgr& source_manager = getSourceManager();
  while (buffer_count_ < source_manager.getNumBuffers()) {
    expanded_size_ += source_manager.getMemoryBuffer(++buffer_count_)->getBufferSize();
    expansions_.addBuffer(buffer_count_, last_statement_);
  }
}

bool LimitedAsmParser::checkExpansionLimits(llvm::SMLoc location, uint64_t additional_size) {
  countExpansions();
  if (buffer_count_ > kMaxExpansions)
    return reportLimitError(location,
                            "macros and repeats expand more often than the limit of 2 million");
  return llvm::SaturatingAdd(expanded_size_, additional_size) > kMaxExpandedBytes &&
         reportLimitError(location,
                          "macros, repeats and includes expand to more than the limit of 128 MiB");
}

bool LimitedAsmParser::reportLimitError(llvm::SMLoc location, const char* message) {
  Error(location, message);
  stopParsing();
  return true;
}

}  // namespace waitfuzz
