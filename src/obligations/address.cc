#include "src/obligations/address.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/Operator.h"

namespace waitfuzz {
namespace {

constexpr unsigned kMaxDepth = 64;

bool isPure(const llvm::Instruction& instruction) {
  return !instruction.mayReadOrWriteMemory() &&
         !llvm::isa<llvm::PHINode, llvm::AllocaInst>(instruction);
}

}  // namespace

uint64_t AddressReader::computeValueNumber(const llvm::Value* value, unsigned depth) {
  if (const auto cached = value_numbers_.find(value); cached != value_numbers_.end())
    return cached->second;
  const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
  uint64_t value_number = llvm::hash_value(value);
  if (instruction != nullptr && isPure(*instruction) && depth < kMaxDepth) {
    value_number = instruction->getOpcode();
    // Addition makes the value number independent of the operand order.
    for (const llvm::Value* operand : instruction->operands())
      value_number +=
          llvm::hash_combine(instruction->getOpcode(), computeValueNumber(operand, depth + 1));
  }
  return value_numbers_[value] = value_number;
}

uint64_t AddressReader::computeExactValueNumber(const llvm::Value* value, unsigned depth) {
  if (const auto cached = exact_value_numbers_.find(value); cached != exact_value_numbers_.end())
    return cached->second;
  llvm::hash_code value_number = llvm::hash_value(value);
  if (llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::GetElementPtrInst>(value) &&
      depth < kMaxDepth) {
    const auto* instruction = llvm::cast<llvm::Instruction>(value);
    const auto* gep = llvm::dyn_cast<llvm::GetElementPtrInst>(value);
    value_number = llvm::hash_combine(instruction->getOpcode(), instruction->getType(),
                                      gep != nullptr ? gep->getSourceElementType() : nullptr);
    for (const llvm::Value* operand : instruction->operands())
      value_number = llvm::hash_combine(value_number, computeExactValueNumber(operand, depth + 1));
  }
  return exact_value_numbers_[value] = value_number;
}

ExactAddress AddressReader::readExactAddress(const llvm::Value* pointer) {
  llvm::APInt offset(layout_.getIndexTypeSizeInBits(pointer->getType()), 0);
  const llvm::Value* base =
      pointer->stripAndAccumulateConstantOffsets(layout_, offset, /*AllowNonInbounds=*/true);
  return {computeExactValueNumber(base, 0), offset.sextOrTrunc(64).getZExtValue()};
}

llvm::Constant* AddressReader::evaluateForLane(const llvm::Value* value, size_t lane,
                                               unsigned depth) {
  if (llvm::isa<llvm::ConstantInt>(value))
    return llvm::cast<llvm::Constant>(const_cast<llvm::Value*>(value));
  const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
  if (instruction == nullptr || depth == kMaxDepth) return nullptr;
  if (const auto cached = lane_values_[lane].find(value); cached != lane_values_[lane].end())
    return cached->second;
  llvm::Constant* result = nullptr;
  if (const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(value)) {
    if (call->getIntrinsicID() == llvm::Intrinsic::amdgcn_workitem_id_x)
      result = llvm::ConstantInt::get(call->getType(), kSampleLanes[lane]);
    if (call->getIntrinsicID() == llvm::Intrinsic::amdgcn_readfirstlane)
      result = evaluateForLane(call->getArgOperand(0), 0, depth + 1);
  } else if (llvm::isa<llvm::BinaryOperator, llvm::CastInst>(value)) {
    llvm::SmallVector<llvm::Constant*, 2> operands;
    for (const llvm::Value* operand : instruction->operands())
      operands.push_back(evaluateForLane(operand, lane, depth + 1));
    if (!llvm::is_contained(operands, nullptr))
      result = llvm::ConstantFoldInstOperands(instruction, operands, layout_);
  }
  return lane_values_[lane][value] = llvm::dyn_cast_if_present<llvm::ConstantInt>(result);
}

void AddressReader::addTerm(const llvm::Value* index, int64_t scale, Address& address,
                            unsigned depth) {
  const auto multiply_scale = [&](int64_t factor) {
    return static_cast<int64_t>(uint64_t(scale) * uint64_t(factor));
  };
  if (const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(index);
      constant != nullptr && constant->getBitWidth() <= 64) {
    address.constant_offset = static_cast<int64_t>(
        uint64_t(address.constant_offset) + uint64_t(multiply_scale(constant->getSExtValue())));
    return;
  }
  if (const auto* op = llvm::dyn_cast<llvm::Instruction>(index); op != nullptr && depth < 8) {
    const auto* factor =
        op->isBinaryOp() ? llvm::dyn_cast<llvm::ConstantInt>(op->getOperand(1)) : nullptr;
    if (llvm::isa<llvm::ZExtInst, llvm::SExtInst>(op))
      return addTerm(op->getOperand(0), scale, address, depth + 1);
    if (op->getOpcode() == llvm::Instruction::Add ||
        (op->getOpcode() == llvm::Instruction::Or && factor != nullptr)) {
      addTerm(op->getOperand(0), scale, address, depth + 1);
      return addTerm(op->getOperand(1), scale, address, depth + 1);
    }
    if (factor != nullptr && factor->getValue().ult(1U << 31)) {
      const int64_t factor_value = factor->getSExtValue();
      if (op->getOpcode() == llvm::Instruction::Mul)
        return addTerm(op->getOperand(0), multiply_scale(factor_value), address, depth + 1);
      if (op->getOpcode() == llvm::Instruction::Shl && factor_value < 32)
        return addTerm(op->getOperand(0), multiply_scale(int64_t{1} << factor_value), address,
                       depth + 1);
    }
  }
  address.base_hash += computeValueNumber(index, 0) * uint64_t(scale);
}

Address AddressReader::readAddress(const llvm::Value* pointer) {
  Address address{.lane_offsets = llvm::SmallVector<int64_t, 3>(kSampleLanes.size())};
  for (unsigned depth = 0; depth < kMaxDepth; ++depth) {
    pointer = pointer->stripPointerCasts();
    const auto* gep = llvm::dyn_cast<llvm::GEPOperator>(pointer);
    if (gep == nullptr || gep->getType()->isVectorTy()) break;
    const unsigned width = layout_.getIndexTypeSizeInBits(gep->getType());
    llvm::SmallMapVector<llvm::Value*, llvm::APInt, 4> terms;
    llvm::APInt constant(width, 0);
    if (width > 64 || !gep->collectOffset(layout_, width, terms, constant)) break;
    addTerm(llvm::ConstantInt::get(pointer->getContext(), constant), 1, address, 0);
    for (const auto& [index, scale] : terms) addTerm(index, scale.getSExtValue(), address, 0);
    for (size_t lane = 0; lane < address.lane_offsets.size(); ++lane) {
      llvm::APInt offset = constant + address.lane_offsets[lane];
      for (const auto& [index, scale] : terms) {
        const auto* value =
            llvm::cast_if_present<llvm::ConstantInt>(evaluateForLane(index, lane, 0));
        if (value == nullptr) address.lane_offsets.clear();
        if (value != nullptr) offset += value->getValue().sextOrTrunc(width) * scale;
      }
      if (!address.lane_offsets.empty())
        address.lane_offsets[lane] = static_cast<int32_t>(offset.getSExtValue());
    }
    pointer = gep->getPointerOperand();
  }
  address.base_hash += llvm::hash_value(computeValueNumber(pointer, 0));
  if (llvm::isa<llvm::GlobalVariable, llvm::Argument>(pointer)) address.object = pointer;
  // All dynamic LDS arrays start at one address.
  const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(pointer);
  address.is_identified =
      variable != nullptr ? variable->hasInitializer() : llvm::isIdentifiedObject(pointer);
  return address;
}

}  // namespace waitfuzz
