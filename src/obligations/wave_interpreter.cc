#include "src/obligations/wave_interpreter.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

namespace waitfuzz {
namespace {

// Returns the name without "llvm.amdgcn.", or an empty string if `instruction` calls no such
// intrinsic.
llvm::StringRef getIntrinsicName(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  llvm::StringRef name = call != nullptr && call->getCalledFunction() != nullptr
                             ? call->getCalledFunction()->getName()
                             : "";
  return name.consume_front("llvm.amdgcn.") ? name : "";
}

class EventReader {
 public:
  explicit EventReader(const Family& family) : family_(family) {}

  // Returns false if an operand is not a constant.
  bool readEvents(const llvm::Instruction& instruction, uint32_t line,
                  std::vector<WaveOperation>& operations) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (call == nullptr) return true;
    if (const auto* assembly = llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand())) {
      const llvm::StringRef text = assembly->getAsmString();
      if (text.trim().ends_with("s_barrier") && text.count("s_barrier") == 1)
        operations.push_back({.event = {Kind::Barrier}, .line = line});
      return text.trim().ends_with("s_barrier") || !text.contains("s_barrier");
    }
    const llvm::StringRef name = getIntrinsicName(instruction);
    if (name == "s.barrier") {
      for (const BarrierEvent event : getWorkgroupBarrierEvents(family_))
        operations.push_back({.event = event, .line = line});
    }
    if (name == "s.cluster.barrier") return false;
    BarrierEvent event{
        llvm::StringSwitch<Kind>(name)
            .Cases({"s.barrier.signal", "s.barrier.signal.var"}, Kind::BarrierSignal)
            .Case("s.barrier.signal.isfirst", Kind::BarrierSignalIsFirst)
            .Case("s.barrier.wait", Kind::BarrierWait)
            .Case("s.barrier.init", Kind::BarrierInit)
            .Case("s.barrier.join", Kind::BarrierJoin)
            .Case("s.barrier.leave", Kind::BarrierLeave)
            .Cases({"s.get.barrier.state", "s.get.named.barrier.state"}, Kind::BarrierState)
            .Case("s.wakeup.barrier", Kind::BarrierWakeup)
            .Default(Kind::Other)};
    if (event.kind == Kind::Other) return true;
    if (call->arg_empty() || !llvm::all_of(call->args(), llvm::IsaPred<llvm::Constant>))
      return event.kind == Kind::BarrierLeave;
    const llvm::Value* first_argument = call->getArgOperand(0);
    if (const auto* id = llvm::dyn_cast<llvm::ConstantInt>(first_argument)) {
      event.id = event.kind == Kind::BarrierLeave ? 0 : static_cast<int32_t>(id->getSExtValue());
    } else if (!llvm::isa<llvm::ConstantPointerNull>(first_argument)) {
      event.id = static_cast<int32_t>(
          barrier_ids_.try_emplace(first_argument, barrier_ids_.size() + 1).first->second);
    }
    if (const auto* member_count = call->arg_size() > 1
                                       ? llvm::dyn_cast<llvm::ConstantInt>(call->getArgOperand(1))
                                       : nullptr) {
      event.member_count = member_count->getLimitedValue(UINT8_MAX);
    }
    operations.push_back({.event = event, .line = line});
    return true;
  }

 private:
  const Family& family_;
  llvm::DenseMap<const llvm::Value*, size_t> barrier_ids_;
};

// Interprets the first and the last lane of a wave, and fails if they diverge.
class WaveInterpreter {
 public:
  WaveInterpreter(const llvm::Function& kernel, const LaunchConfig& launch, unsigned wave)
      : kernel_(kernel), launch_(launch), wave_(wave) {}

  bool runWave(EventReader& event_reader, LineLookup get_line,
               std::vector<WaveOperation>& operations, std::vector<int32_t>& markers) {
    constexpr size_t kMaxInstructions = 100'000;
    const llvm::BasicBlock* predecessor = nullptr;
    size_t instruction_count = 0;
    for (const llvm::BasicBlock* block = &kernel_.front(); instruction_count < kMaxInstructions;) {
      llvm::SmallVector<LaneValues> incoming;
      for (const llvm::PHINode& phi : block->phis())
        incoming.push_back(getValue(phi.getIncomingValueForBlock(predecessor)));
      for (const auto [phi, value] : llvm::zip(block->phis(), incoming)) values_[&phi] = value;
      for (const llvm::Instruction& instruction :
           llvm::make_range(block->getFirstNonPHIIt(), block->end())) {
        ++instruction_count;
        if (!event_reader.readEvents(instruction, get_line(instruction), operations)) return false;
        const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
        if (call != nullptr && !call->isInlineAsm() &&
            call->getIntrinsicID() == llvm::Intrinsic::not_intrinsic)
          return false;
        if (getIntrinsicName(instruction) == "s.sleep")
          markers.push_back(static_cast<int32_t>(
              llvm::cast<llvm::ConstantInt>(call->getArgOperand(0))->getSExtValue()));
        if (launch_.argument_value) addMemoryOperation(instruction, operations);
        if (instruction.getType()->isIntegerTy())
          values_[&instruction] = evaluateInstruction(instruction);
      }
      if (llvm::isa<llvm::ReturnInst>(block->getTerminator())) return true;
      const auto* branch = llvm::dyn_cast<llvm::BranchInst>(block->getTerminator());
      if (branch == nullptr) return false;
      const LaneValues condition =
          branch->isConditional() ? getValue(branch->getCondition()) : LaneValues();
      if (branch->isConditional() && (condition[0] == nullptr || condition[0] != condition[1]))
        return false;
      predecessor = std::exchange(
          block,
          branch->getSuccessor(branch->isConditional() && condition[0]->isZeroValue() ? 1 : 0));
    }
    return false;
  }

 private:
  using LaneValues = std::array<llvm::Constant*, 2>;

  static void addMemoryOperation(const llvm::Instruction& instruction,
                                 std::vector<WaveOperation>& operations) {
    if (const auto* fence = llvm::dyn_cast<llvm::FenceInst>(&instruction);
        fence != nullptr && llvm::isReleaseOrStronger(fence->getOrdering())) {
      operations.push_back({WaveOperation::Kind::Retire});
    }
    if (!llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction) ||
        llvm::getLoadStoreAddressSpace(&instruction) != llvm::AMDGPUAS::LOCAL_ADDRESS)
      return;
    const llvm::Type* type = llvm::getLoadStoreType(&instruction);
    operations.push_back({.kind = llvm::isa<llvm::LoadInst>(instruction)
                                      ? WaveOperation::Kind::Read
                                      : WaveOperation::Kind::Write,
                          .operand = type->isIntegerTy(8) ? 0 : (type->isIntegerTy(16) ? 1 : -1)});
  }

  LaneValues getValue(const llvm::Value* value) const {
    llvm::Constant* constant = llvm::dyn_cast<llvm::ConstantInt>(const_cast<llvm::Value*>(value));
    if (llvm::isa<llvm::Argument>(value) && value->getType()->isIntegerTy(32) &&
        launch_.argument_value) {
      constant = llvm::ConstantInt::get(value->getType(), *launch_.argument_value);
    }
    return constant != nullptr ? LaneValues{constant, constant} : values_.lookup(value);
  }

  LaneValues evaluateInstruction(const llvm::Instruction& instruction) const {
    const llvm::StringRef name = getIntrinsicName(instruction);
    const auto make_constant = [&](unsigned value) {
      return llvm::ConstantInt::get(instruction.getType(), value);
    };
    if (name == "workitem.id.x")
      return {make_constant(wave_ * launch_.wave_size),
              make_constant((wave_ + 1) * launch_.wave_size - 1)};
    if (name == "wave.id") return {make_constant(wave_), make_constant(wave_)};
    if (name.starts_with("readfirstlane"))
      return {getValue(instruction.getOperand(0))[0], getValue(instruction.getOperand(0))[0]};
    LaneValues result{};
    if (!llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::ICmpInst, llvm::SelectInst>(
            instruction))
      return result;
    for (size_t lane = 0; lane < result.size(); ++lane) {
      llvm::SmallVector<llvm::Constant*, 3> operands;
      for (const llvm::Value* operand : instruction.operands())
        operands.push_back(getValue(operand)[lane]);
      if (llvm::is_contained(operands, nullptr)) return {};
      result[lane] = llvm::dyn_cast_if_present<llvm::ConstantInt>(
          llvm::ConstantFoldInstOperands(&instruction, operands, kernel_.getDataLayout()));
    }
    return result;
  }

  const llvm::Function& kernel_;
  const LaunchConfig& launch_;
  unsigned wave_;
  llvm::DenseMap<const llvm::Value*, LaneValues> values_;
};

}  // namespace

std::optional<std::vector<WaveOperation>> collectBarrierEvents(const llvm::Function& function,
                                                               const Family& family,
                                                               LineLookup get_line) {
  EventReader event_reader(family);
  std::vector<WaveOperation> operations;
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    if (!event_reader.readEvents(instruction, get_line(instruction), operations))
      return std::nullopt;
  }
  return operations;
}

std::optional<WaveTraces> runWaves(const llvm::Function& kernel, const Family& family,
                                   const LaunchConfig& launch, LineLookup get_line) {
  EventReader event_reader(family);
  WaveTraces traces;
  for (unsigned wave = 0; wave < launch.wave_count; ++wave) {
    if (!WaveInterpreter(kernel, launch, wave)
             .runWave(event_reader, get_line, traces.protocol.emplace_back(),
                      traces.markers.emplace_back()))
      return std::nullopt;
  }
  return traces;
}

}  // namespace waitfuzz
