#include "src/generate/wait_ops.h"

#include <algorithm>
#include <format>
#include <utility>

#include "oracles/encoding.h"
#include "oracles/rocdl.h"
#include "src/generate/requests.h"

namespace waitfuzz {
namespace {

using Pointer = KernelWriter::Pointer;

enum class OperationKind : uint8_t {
  // clang-format off
  Load, Store, LdsLoad, LdsStore, Dma, Buffer, ScalarLoad, Fence, Request, RocdlWait, ControlFlow,
  // clang-format on
};

struct OperationChoice {
  OperationKind kind;
  unsigned weight;
};

constexpr OperationChoice kOperationChoices[] = {
    {OperationKind::Load, 5},       {OperationKind::Store, 4},       {OperationKind::LdsLoad, 4},
    {OperationKind::LdsStore, 2},   {OperationKind::Dma, 3},         {OperationKind::Buffer, 2},
    {OperationKind::ScalarLoad, 1}, {OperationKind::Fence, 1},       {OperationKind::Request, 9},
    {OperationKind::RocdlWait, 4},  {OperationKind::ControlFlow, 5},
};

class WaitOpsGenerator {
 public:
  explicit WaitOpsGenerator(const Input& input)
      : writer_(input.getMlirOptions(), /*mark_blocks=*/false),
        // OperationKind::Load, the first kind, is always enabled.
        disabled_operations_(((input.getBiasByte(0) & input.getBiasByte(1)) |
                              (input.getBiasByte(2) & input.getBiasByte(3)) << 8)
                             << 1) {}

  void addRecord(Input::Record record) {
    const OperationKind kind =
        selectWeighted(kOperationChoices, record[0], [&](OperationChoice choice) {
          return isOperationEnabled(choice.kind);
        }).kind;
    if (kind == OperationKind::Request) return addRequest(record);
    if (kind == OperationKind::RocdlWait) return addRocdlWait(record);
    // Omitting the marker tests rewrites that look past the next operation.
    endWaitRun(/*emit_marker=*/kind > OperationKind::LdsStore || record[7] < 192);
    const unsigned slot = record[1];
    const bool variant_bit = record[2] >= 128;
    switch (kind) {
      case OperationKind::Load:
        return writer_.emitLoad(Pointer::In, slot, /*is_volatile=*/record[2] >= 240);
      case OperationKind::Store:
        return writer_.emitStore(Pointer::Out, slot, writer_.takeValue(variant_bit));
      case OperationKind::LdsLoad:
        return writer_.emitLoad(Pointer::Lds, slot);
      case OperationKind::LdsStore:
        return writer_.emitStore(Pointer::Lds, slot, writer_.takeValue(variant_bit));
      case OperationKind::ScalarLoad:
        return writer_.emitLoad(Pointer::Constant, slot);
      case OperationKind::Dma:
        return addDma(slot, variant_bit);
      case OperationKind::Buffer:
        return addBuffer(slot, variant_bit);
      case OperationKind::Fence:
        return writer_.emitOp(std::string("llvm.fence syncscope(\"") +
                              (variant_bit ? "agent" : "workgroup") + "\") " +
                              (slot % 2 == 0 ? "release" : "acquire"));
      default:
        return writer_.emitControlFlow(record, /*may_diverge=*/true);
    }
  }

  Program finishProgram() && {
    endWaitRun(/*emit_marker=*/true);
    return std::move(writer_).finishProgram();
  }

 private:
  bool isOperationEnabled(OperationKind kind) const {
    if (kind == OperationKind::Dma && !writer_.getFamily().hasAnyFeature(kLdsDma | kAsync))
      return false;
    return (disabled_operations_ >> toIndex(kind) & 1) == 0;
  }

  void endWaitRun(bool emit_marker) {
    if (std::exchange(in_wait_run_, false) && emit_marker) writer_.emitMarker();
  }

  void addRequest(Input::Record record) {
    const WaitRequest request =
        generateRequest(writer_.getFamily(), record, /*allow_unsupported=*/false);
    auto order = kWaitOperands;
    for (unsigned i = order.size(), permutation_index = record[0] + 7 * record[7]; i > 1;
         permutation_index /= i--) {
      std::swap(order[i - 1], order[i - 1 - permutation_index % i]);
    }
    writer_.emitOp("amdgpu.memory_counter_wait " + toString(request, order));
    in_wait_run_ = true;
  }

  void addRocdlWait(Input::Record record) {
    std::vector<std::pair<std::string_view, const WaitFormat*>> ops;
    for (const auto& [name, mnemonic] : kRocdlWaits) {
      if (const WaitFormat* format = writer_.getFamily().findFormat(mnemonic))
        ops.emplace_back(name, format);
    }
    const auto [name, format] = ops[record[1] % ops.size()];
    Wait wait;
    for (size_t i = 0; i < format->fields.size(); ++i) {
      const uint8_t byte = record[2 + i];
      wait.tightenBound(format->fields[i].counter, byte % (byte < 160 ? 4 : 96));
    }
    writer_.emitOp(std::format("{} {}", name, packWait(*format, wait).immediate));
    in_wait_run_ = true;
  }

  void addDma(unsigned slot, bool use_alternate_form) {
    if (use_alternate_form && writer_.getFamily().hasAllFeatures(kAsync)) {
      const std::string group0 = writer_.emitValue("llvm.mlir.zero : vector<4xi32>");
      const std::string group1 = writer_.emitValue("llvm.mlir.zero : vector<8xi32>");
      return writer_.emitOp("rocdl.tensor.load.to.lds.d2 " + group0 + ", " + group1 +
                            " cachepolicy 0 : vector<4xi32>, vector<8xi32>");
    }
    if (use_alternate_form) {
      const std::string size = writer_.emitConstant(4);
      const std::string zero = writer_.emitConstant(0);
      return writer_.emitOp("rocdl.raw.ptr.buffer.load.lds %buffer, %lds, " + size + ", %lane, " +
                            zero + ", " + zero + ", " + zero);
    }
    const std::string source_address = writer_.emitAddress(Pointer::In, slot);
    writer_.emitOp(writer_.getFamily().hasAllFeatures(kAsync)
                       ? "rocdl.global.load.async.to.lds.b32 " + source_address +
                             ", %lds, 0, 0 : !llvm.ptr<1>, !llvm.ptr<3>"
                       : "rocdl.global.load.lds " + source_address + ", %lds, 4, 0, 0");
  }

  void addBuffer(unsigned slot, bool is_store) {
    const std::string offset = writer_.emitConstant(static_cast<int32_t>(slot % 8 * 8));
    const std::string operands =
        "%buffer, %lane, " + offset + ", " + writer_.emitConstant(0) + " : i32";
    if (!is_store)
      return writer_.keepValue(writer_.emitValue("rocdl.raw.ptr.buffer.load " + operands));
    writer_.emitOp("rocdl.raw.ptr.buffer.store " + writer_.takeValue(/*oldest=*/true) + ", " +
                   operands);
  }

  KernelWriter writer_;
  unsigned disabled_operations_;
  bool in_wait_run_ = false;
};

}  // namespace

Program generateWaitOps(const Input& input) {
  WaitOpsGenerator generator(input);
  for (size_t i = 0; i < input.getRecordCount(kMaxKernelRecords); ++i)
    generator.addRecord(input.getRecord(i));
  return std::move(generator).finishProgram();
}

}  // namespace waitfuzz
