#include "oracles/encoding.h"

#include <algorithm>
#include <array>
#include <format>

namespace waitfuzz {
namespace {

unsigned getLowBits(unsigned value, unsigned width) { return value & ((1U << width) - 1); }

unsigned encodeField(const CounterField& field, unsigned value) {
  return getLowBits(value, field.width) << field.shift |
         getLowBits(value >> field.width, field.high_width) << field.high_shift;
}

unsigned extractField(const CounterField& field, unsigned immediate) {
  return getLowBits(immediate >> field.shift, field.width) |
         getLowBits(immediate >> field.high_shift, field.high_width) << field.width;
}

std::string formatOperand(Counter counter, unsigned value) {
  return std::format("{}({})", getName(counter), value);
}

std::string formatNamedOperands(WaitInstruction instruction, std::string_view prefix) {
  const uint16_t mask = getFieldMask(*instruction.format);
  const bool no_wait = (instruction.immediate & mask) == mask;
  std::string text;
  for (const CounterField& field : instruction.format->fields) {
    const unsigned value = extractField(field, instruction.immediate);
    if (no_wait || value != field.getLimit()) {
      text.append(" ").append(prefix).append(formatOperand(field.counter, value));
    }
  }
  return text;
}

}  // namespace

Wait clampWait(const Family& family, const Wait& wait) {
  Wait clamped;
  for (Counter counter : kCounters) {
    if (wait[counter] < family.getLimit(counter)) clamped.tightenBound(counter, wait[counter]);
  }
  return clamped;
}

WaitInstruction packWait(const WaitFormat& format, const Wait& wait) {
  unsigned immediate = 0;
  for (const CounterField& field : format.fields) {
    immediate |= encodeField(field, std::min(wait[field.counter], field.getLimit()));
  }
  return {&format, static_cast<uint16_t>(immediate)};
}

std::vector<WaitInstruction> encodeWait(const Family& family, const Wait& wait) {
  std::vector<WaitInstruction> instructions;
  Wait encoded;
  const auto needs_encoding = [&](const CounterField& field) {
    return wait[field.counter] < field.getLimit() && !encoded.waitsOn(field.counter);
  };
  for (const WaitFormat& format : family.getFormats()) {
    const size_t needed_field_count = std::ranges::count_if(format.fields, needs_encoding);
    // Use a combined instruction only if both counters are needed: each also has its own
    // instruction.
    const bool is_partial_pair =
        format.syntax == WaitFormat::Syntax::Immediate && needed_field_count < format.fields.size();
    if (needed_field_count == 0 || is_partial_pair) continue;
    instructions.push_back(packWait(format, wait));
    encoded.combineWith(decodeWait(family, instructions.back()));
  }
  return instructions;
}

Wait decodeWait(const Family& family, WaitInstruction instruction) {
  Wait wait;
  if (instruction.format->fields.empty()) {
    for (Counter counter : kCounters) wait.tightenBound(counter, 0);
    return clampWait(family, wait);
  }
  for (const CounterField& field : instruction.format->fields) {
    const unsigned value = extractField(field, instruction.immediate);
    if (value != field.getLimit()) wait.tightenBound(field.counter, value);
  }
  return wait;
}

uint16_t getFieldMask(const WaitFormat& format) { return packWait(format, {}).immediate; }

std::string toAssembly(WaitInstruction instruction) {
  std::string text(instruction.format->mnemonic);
  switch (instruction.format->syntax) {
    case WaitFormat::Syntax::Named:
      return text + formatNamedOperands(instruction, "");
    case WaitFormat::Syntax::Depctr:
      return text + formatNamedOperands(instruction, "depctr_");
    case WaitFormat::Syntax::Immediate:
      return std::format("{} {:#x}", text, instruction.immediate);
    case WaitFormat::Syntax::NullAndImmediate:
      return std::format("{} null, {:#x}", text, instruction.immediate);
    case WaitFormat::Syntax::NoOperands:
      break;
  }
  return text;
}

std::string toAssembly(const Family& family, const Wait& wait) {
  std::string text;
  for (WaitInstruction instruction : encodeWait(family, wait)) {
    text += (text.empty() ? "" : "; ") + toAssembly(instruction);
  }
  return text;
}

std::string toString(const Wait& wait) {
  std::string text;
  for (Counter counter : kCounters) {
    if (wait.waitsOn(counter))
      text += (text.empty() ? "" : " ") + formatOperand(counter, wait[counter]);
  }
  return text.empty() ? "no wait" : text;
}

}  // namespace waitfuzz
