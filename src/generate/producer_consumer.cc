#include "src/generate/producer_consumer.h"

#include <format>

namespace waitfuzz {
namespace {

using Pointer = KernelWriter::Pointer;

class ProducerConsumerWriter {
 public:
  ProducerConsumerWriter(KernelWriter& writer, Input::Record record, bool use_named_barrier)
      : writer_(writer), record_(record), use_named_barrier_(use_named_barrier) {}

  void emitProtocol() {
    writer_.emitOp("amdgpu.lds_barrier");
    if (use_named_barrier_) initializeBarrier();
    // A producer that only signals cannot know when it may write again, so it does not loop.
    const bool is_one_way = use_named_barrier_ && hasBit(2, 0x10);
    if (is_one_way) {
      writer_.openWaveBranch(/*below_wave=*/2);
      writer_.startElse();
    }
    if (use_named_barrier_) writer_.emitOp("rocdl.s.barrier.join " + barrier_ + kPointerTypeSuffix);
    if (is_one_way) writer_.closeScope();
    if (use_named_barrier_) writer_.emitOp("rocdl.s.barrier");

    const bool has_loop = !is_one_way && hasBit(2, 0x20);
    if (has_loop) writer_.openCountedLoop(2 + record_[3] % 2);
    writer_.openWaveBranch(/*below_wave=*/2);
    emitProducer(is_one_way);
    writer_.startElse();
    emitConsumer(is_one_way);
    writer_.closeScope();
    if (has_loop) writer_.closeScope();

    if (use_named_barrier_ && !is_one_way && hasBit(2, 0x40))
      writer_.emitOp("rocdl.s.barrier.leave id = 1");
    writer_.emitOp("amdgpu.lds_barrier");
  }

 private:
  static constexpr const char* kPointerTypeSuffix = " : !llvm.ptr<3>";

  bool hasBit(size_t byte_index, uint8_t mask) const { return (record_[byte_index] & mask) != 0; }
  const char* getDataType() const { return hasBit(3, 0x80) ? "i16" : "i8"; }

  // A signal may reset the member count (BAR-SIGVAR), so the initial count can be a boundary value.
  void initializeBarrier() {
    constexpr unsigned kMemberCounts[] = {kProtocolWaveCount, 1, 31, 32, 7, 8, 15, 16};
    const unsigned initial_count = kMemberCounts[record_[4] % 8];
    barrier_ = writer_.emitNamedBarrierAddress(record_[2] % 4);
    member_count_ = initial_count != kProtocolWaveCount || hasBit(4, 0x80) ? kProtocolWaveCount : 0;
    writer_.openWaveBranch(/*below_wave=*/1);
    writer_.emitOp(std::format("rocdl.s.barrier.init {} member_cnt = {}{}", barrier_, initial_count,
                               kPointerTypeSuffix));
    writer_.closeScope();
    writer_.emitOp("rocdl.s.barrier");
  }

  void emitFence(const char* ordering) {
    writer_.emitOp(std::format(R"(llvm.fence syncscope("workgroup") {})", ordering));
  }

  void emitSignal() {
    if (use_named_barrier_)
      return writer_.emitOp(std::format("rocdl.s.barrier.signal.var {} member_cnt = {}{}", barrier_,
                                        member_count_, kPointerTypeSuffix));
    if (writer_.getFamily().hasAllFeatures(kSplitBarrier))
      writer_.emitOp("rocdl.s.barrier.signal id = -1");
  }

  void emitWait() {
    if (!writer_.getFamily().hasAllFeatures(kSplitBarrier) && !use_named_barrier_)
      return writer_.emitOp("rocdl.s.barrier");
    writer_.emitOp(use_named_barrier_ ? "rocdl.s.barrier.wait id = 1"
                                      : "rocdl.s.barrier.wait id = -1");
  }

  // Emits an operation that does not affect the protocol, between a signal and its wait.
  void emitUnrelatedOperation(uint8_t byte) {
    if (byte % 8 == 1) writer_.emitLoad(Pointer::Lds, byte / 8);
    if (byte % 8 == 2)
      writer_.emitStore(Pointer::Out, byte / 8, writer_.takeValue(/*oldest=*/false));
    if (byte % 8 == 3 && use_named_barrier_)
      writer_.emitOp("rocdl.s.wakeup.barrier " + barrier_ + kPointerTypeSuffix);
    if (byte % 8 == 4 && use_named_barrier_)
      writer_.keepValue(writer_.emitValue(std::format("rocdl.s.get.named.barrier.state {}{} -> i32",
                                                      barrier_, kPointerTypeSuffix)));
    if (byte % 8 == 5 && writer_.getFamily().hasAllFeatures(kSplitBarrier))
      writer_.keepValue(writer_.emitValue("rocdl.s.get.barrier.state id = -1 -> i32"));
  }

  // The address is past the slots of all other accesses, none of which uses the same width.
  std::string emitSlotAddress() {
    return writer_.emitValue(
        std::format("llvm.getelementptr {}[{}] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8",
                    writer_.emitAddress(Pointer::Lds, 7), hasBit(3, 0x80) ? 6 : 4));
  }

  void emitProducer(bool is_one_way) {
    const std::string data = writer_.emitValue(std::format(
        "llvm.trunc {} : i32 to {}", writer_.takeValue(/*oldest=*/false), getDataType()));
    writer_.emitOp(std::format("llvm.store {}, {} : {}, !llvm.ptr<3>", data, emitSlotAddress(),
                               getDataType()));
    emitFence("release");
    emitSignal();
    emitUnrelatedOperation(record_[5]);
    if (is_one_way) return;
    emitWait();
    emitSignal();
    emitWait();
    emitFence("acquire");
  }

  void emitConsumer(bool is_one_way) {
    emitSignal();
    emitUnrelatedOperation(record_[6]);
    emitWait();
    emitFence("acquire");
    const std::string data = writer_.emitValue(
        std::format("llvm.load {} : !llvm.ptr<3> -> {}", emitSlotAddress(), getDataType()));
    const std::string extended =
        writer_.emitValue(std::format("llvm.zext {} : {} to i32", data, getDataType()));
    // If the use comes after the release fence, only the fence forces the load to complete.
    if (hasBit(7, 1)) writer_.emitStore(Pointer::Out, 5, extended);
    if (!is_one_way) {
      emitFence("release");
      emitSignal();
      emitWait();
    }
    if (!hasBit(7, 1)) writer_.emitStore(Pointer::Out, 5, extended);
  }

  KernelWriter& writer_;
  Input::Record record_;
  bool use_named_barrier_;
  std::string barrier_;
  unsigned member_count_ = 0;
};

}  // namespace

void addProducerConsumer(KernelWriter& writer, Input::Record record, bool use_named_barrier) {
  ProducerConsumerWriter(writer, record, use_named_barrier).emitProtocol();
}

void addClusterBarrier(KernelWriter& writer, Input::Record record) {
  writer.emitOp("rocdl.s.barrier");
  writer.openWaveBranch(/*below_wave=*/1);
  writer.emitOp("rocdl.s.barrier.signal id = -3");
  writer.closeScope();
  if (record[2] % 2 != 0) writer.emitLoad(Pointer::Lds, record[3]);
  writer.emitOp("rocdl.s.barrier.wait id = -3");
}

}  // namespace waitfuzz
