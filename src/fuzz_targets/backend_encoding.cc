#include "src/fuzz_targets/backend_encoding.h"

#include <vector>

#include "src/lift/mc.h"
#include "src/support/format.h"
#include "src/toolchain/backend_packing.h"
#include "src/toolchain/commands.h"

namespace waitfuzz {
namespace {

// The backend component that disagrees with the reference encoder, and its result.
struct EncodingMismatch {
  const char* component;
  std::string actual;
};

// On gfx10.1 the linked backend sets the unused bit of hold_cnt: see getMcTables().
uint32_t maskSignificantBits(const WaitFormat& format, uint32_t word) {
  return format.syntax == WaitFormat::Syntax::Depctr ? word & (0xffff0000 | getFieldMask(format))
                                                     : word;
}

std::optional<EncodingMismatch> checkBackendFunctions(const Target& target,
                                                      WaitInstruction instruction) {
  const Family& family = *target.family;
  const WaitFormat& format = *instruction.format;
  const Wait wait = decodeWait(family, instruction);
  if (const auto encoded = encodeWithBackend(target, format, wait);
      encoded &&
      maskSignificantBits(format, *encoded) != (instruction.immediate & getFieldMask(format))) {
    return EncodingMismatch{"encoder", std::format("{:#x}", *encoded)};
  }
  if (const auto decoded = decodeWithBackend(target, instruction); decoded && *decoded != wait) {
    return EncodingMismatch{"decoder", toString(*decoded)};
  }
  for (const CounterField& field : format.fields) {
    if (const auto limit = getBackendLimit(target, field.counter);
        limit && *limit != field.getLimit()) {
      return EncodingMismatch{"mask", std::format("{:#x} for {}", *limit, getName(field.counter))};
    }
  }
  return std::nullopt;
}

void reportMismatch(const Target& target, const EncodingCase& failed_case,
                    const EncodingMismatch& mismatch, Harness& harness) {
  const Signature signature{"backend-" + std::string(mismatch.component),
                            {std::string(failed_case.instruction.format->mnemonic),
                             std::string(target.family->getName())}};
  harness.reportFinding(signature, [&] {
    const std::string assembly = toAssembly(failed_case.instruction);
    const std::string text =
        std::format("`{}` is {:#x}, but the backend's {} gives {}", assembly,
                    failed_case.instruction.immediate, mismatch.component, mismatch.actual);
    return Finding{.rule = Rule::EncWaitcnt,
                   .violation = makeProgramNote(failed_case.line, text),
                   .needed = assembly,
                   .output = {Language::PlainText, mismatch.actual + "\n",
                              makeAssembleCommand(target, assembly)}};
  });
}

}  // namespace

void checkBackendEncoding(const Target& target, std::span<const EncodingCase> cases,
                          Harness& harness) {
  if (!cases.empty()) harness.recordRuleCoverage(Rule::EncWaitcnt, *target.family);
  std::vector<EncodingCase> new_cases;
  std::vector<std::string> lines;
  std::string text;
  for (const EncodingCase& encoding_case : cases) {
    const auto [format, immediate] = encoding_case.instruction;
    // Named operands cannot express bits outside the fields. Such bits are a bug in the lowering.
    const bool has_numeric_operand =
        format->syntax != WaitFormat::Syntax::Named && format->syntax != WaitFormat::Syntax::Depctr;
    if (!has_numeric_operand && (immediate & ~getFieldMask(*format)) != 0) continue;
    if (harness.getVerifiedImmediates(target, *format).test(immediate)) continue;
    new_cases.push_back(encoding_case);
    text += lines.emplace_back(toAssembly(encoding_case.instruction)) + "\n";
  }
  if (new_cases.empty()) return;

  auto words = harness.unwrapResult(harness.getToolchain().assembleText(text, target));
  if (!words) return;
  for (auto [word, encoding_case] : llvm::zip(*words, new_cases))
    word = maskSignificantBits(*encoding_case.instruction.format, word);
  const auto printed =
      canDisassemble(*target.family)
          ? harness.unwrapResult(harness.getToolchain().disassembleWords(*words, target))
          : lines;
  if (!printed) return;
  if (words->size() != new_cases.size() || printed->size() != new_cases.size()) {
    return harness.markUnchecked("llvm-mc did not print one result for each instruction");
  }
  for (size_t i = 0; i < new_cases.size(); ++i) {
    const auto [format, immediate] = new_cases[i].instruction;
    std::optional<EncodingMismatch> mismatch =
        checkBackendFunctions(target, new_cases[i].instruction);
    if (const uint16_t assembled = (*words)[i]; assembled != immediate) {
      mismatch = {"assembler", std::format("{:#x}", assembled)};
    } else if ((*printed)[i] != lines[i]) {
      mismatch = {"disassembler", (*printed)[i]};
    }
    if (mismatch) {
      reportMismatch(target, new_cases[i], *mismatch, harness);
    } else {
      harness.getVerifiedImmediates(target, *format).set(immediate);
    }
  }
}

}  // namespace waitfuzz
