#include "src/generate/barriers.h"

#include <format>
#include <optional>
#include <utility>

#include "oracles/barriers/event_order.h"
#include "src/generate/producer_consumer.h"

namespace waitfuzz {
namespace {

using Pointer = KernelWriter::Pointer;

enum class BarrierOperationKind : uint8_t {
  LdsStore,
  LdsLoad,
  Load,
  Store,
  Barrier,
  SplitBarrier,
  ControlFlow,
  ProducerConsumer,
  Transfer
};

struct BarrierOperationChoice {
  BarrierOperationKind kind;
  unsigned weight;
};

constexpr BarrierOperationChoice kBarrierOperationChoices[] = {
    {BarrierOperationKind::LdsStore, 3},    {BarrierOperationKind::LdsLoad, 3},
    {BarrierOperationKind::Load, 1},        {BarrierOperationKind::Store, 1},
    {BarrierOperationKind::Barrier, 5},     {BarrierOperationKind::SplitBarrier, 5},
    {BarrierOperationKind::ControlFlow, 5}, {BarrierOperationKind::ProducerConsumer, 2},
    {BarrierOperationKind::Transfer, 1},
};

class BarrierGenerator {
 public:
  explicit BarrierGenerator(const Input& input)
      : writer_(input.getMlirOptions(), /*mark_blocks=*/true),
        has_split_barriers_(writer_.getFamily().hasAllFeatures(kSplitBarrier)),
        has_named_barriers_(writer_.getFamily().hasAllFeatures(kNamedBarrier)) {}

  void addRecord(Input::Record record) {
    const auto is_allowed = [&](BarrierOperationChoice choice) {
      return choice.kind != BarrierOperationKind::SplitBarrier || has_split_barriers_;
    };
    switch (selectWeighted(kBarrierOperationChoices, record[0], is_allowed).kind) {
      case BarrierOperationKind::LdsStore:
        return writer_.emitStore(Pointer::Lds, record[1], writer_.takeValue(record[2] >= 128));
      case BarrierOperationKind::LdsLoad:
        return writer_.emitLoad(Pointer::Lds, record[1]);
      case BarrierOperationKind::Load:
        return writer_.emitLoad(Pointer::In, record[1]);
      case BarrierOperationKind::Store:
        return writer_.emitStore(Pointer::Out, record[1], writer_.takeValue(record[2] >= 128));
      case BarrierOperationKind::Barrier:
        return addBarrier(record[1]);
      case BarrierOperationKind::SplitBarrier:
        return addSplitBarrier(record[1]);
      case BarrierOperationKind::ProducerConsumer:
        return addWaveProtocol(record);
      case BarrierOperationKind::Transfer:
        return addTransfer(record);
      case BarrierOperationKind::ControlFlow:
        // A phase may span nested constructs, but must end in the construct in which it began.
        if (phase_ && phase_->depth == writer_.getDepth() && KernelWriter::leavesScope(record))
          endPhase();
        return writer_.emitControlFlow(record, /*may_diverge=*/false);
    }
  }

  Program finishProgram() && {
    while (phase_ && phase_->depth < writer_.getDepth()) writer_.closeScope();
    if (phase_) endPhase();
    return std::move(writer_).finishProgram();
  }

 private:
  // The interval between a signal and its wait.
  struct Phase {
    int32_t id;
    size_t depth;
  };

  // Ends the open phase if it began at the current depth. Returns whether a new phase may begin.
  bool tryEndPhase() {
    if (phase_ && phase_->depth == writer_.getDepth()) endPhase();
    return !phase_;
  }

  void addBarrier(uint8_t byte) {
    constexpr const char* kBarriers[] = {"amdgpu.lds_barrier", "rocdl.s.barrier", "rocdl.barrier"};
    if (tryEndPhase()) writer_.emitOp(kBarriers[byte % 3]);
  }

  void addSplitBarrier(uint8_t byte) {
    if (phase_) {
      tryEndPhase();
      return;
    }

    phase_ = {kWorkgroupBarrierId, writer_.getDepth()};
    const std::string id = std::format(" id = {}", phase_->id);
    if (byte % 4 != 1) return writer_.emitOp("rocdl.s.barrier.signal" + id);
    const std::string is_first =
        writer_.emitValue("rocdl.s.barrier.signal.isfirst" + id + " -> i1");
    writer_.keepValue(writer_.emitValue("llvm.zext " + is_first + " : i1 to i32"));
  }

  void addWaveProtocol(Input::Record record) {
    if (!tryEndPhase() || !writer_.canOpenConstructs(kMaxProtocolConstructs)) return;
    if (record[1] % 8 == 7 && writer_.getFamily().hasAllFeatures(kClusterBarrier))
      return addClusterBarrier(writer_, record);
    addProducerConsumer(writer_, record,
                        /*use_named_barrier=*/has_named_barriers_ && record[1] % 4 != 3);
  }

  void addTransfer(Input::Record record) {
    if (!writer_.getFamily().hasAnyFeature(kLdsDma | kAsync)) return;
    const std::string source_address = writer_.emitAddress(Pointer::In, record[1]);
    if (writer_.getFamily().hasAllFeatures(kLdsDma))
      return writer_.emitOp("rocdl.global.load.lds " + source_address + ", %lds, 4, 0, 0");
    writer_.emitOp("rocdl.global.load.async.to.lds.b32 " + source_address + ", " +
                   writer_.emitAddress(Pointer::Lds, record[2]) +
                   ", 0, 0 : !llvm.ptr<1>, !llvm.ptr<3>");
  }

  void endPhase() {
    if (auto phase = std::exchange(phase_, std::nullopt)) {
      writer_.emitOp(std::format("rocdl.s.barrier.wait id = {}", phase->id));
    }
  }

  KernelWriter writer_;
  bool has_split_barriers_;
  bool has_named_barriers_;
  std::optional<Phase> phase_;
};

}  // namespace

Program generateBarriers(const Input& input) {
  BarrierGenerator generator(input);
  for (size_t i = 0; i < input.getRecordCount(kMaxKernelRecords); ++i)
    generator.addRecord(input.getRecord(i));
  return std::move(generator).finishProgram();
}

}  // namespace waitfuzz
