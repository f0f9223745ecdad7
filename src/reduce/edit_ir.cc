#include <functional>

#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

#include "src/reduce/edits.h"

namespace waitfuzz {
namespace {

using Edits = std::vector<std::function<void()>>;

// A program with an unpaired half of a split barrier, or an access through a null pointer, is
// invalid.
bool canRemoveInstruction(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  if (call != nullptr && call->getCalledOperand()->getName().contains(".s.barrier.")) return false;
  return !instruction.isTerminator() && !instruction.getType()->isPointerTy() &&
         !instruction.getType()->isTokenTy();
}

void replaceInstruction(llvm::Instruction* instruction, llvm::Value* value) {
  if (!instruction->use_empty())
    instruction->replaceAllUsesWith(
        value != nullptr ? value : llvm::Constant::getNullValue(instruction->getType()));
  instruction->eraseFromParent();
}

void addInstructionEdits(llvm::Instruction& instruction, Edits& edits) {
  if (auto* branch = llvm::dyn_cast<llvm::BranchInst>(&instruction);
      branch != nullptr && branch->isConditional()) {
    for (const bool taken : {false, true}) {
      edits.emplace_back([=] {
        branch->setCondition(llvm::ConstantInt::getBool(branch->getContext(), taken));
        llvm::ConstantFoldTerminator(branch->getParent());
      });
    }
  }
  if (instruction.hasMetadataOtherThanDebugLoc())
    edits.emplace_back([&] { instruction.dropUnknownNonDebugMetadata(); });
  if (llvm::isa<llvm::PHINode>(instruction) ||
      !(canRemoveInstruction(instruction) || llvm::isa<llvm::GetElementPtrInst>(instruction)))
    return;
  for (llvm::Value* operand : instruction.operand_values()) {
    if (operand->getType() == instruction.getType() && !llvm::isa<llvm::ConstantData>(operand))
      edits.emplace_back([&instruction, operand] { replaceInstruction(&instruction, operand); });
  }
}

void removeUnusedArguments(llvm::Function& function) {
  llvm::ValueToValueMapTy removed_arguments;
  for (const llvm::Argument& argument : function.args()) {
    if (argument.use_empty())
      removed_arguments[&argument] = llvm::PoisonValue::get(argument.getType());
  }
  if (!function.use_empty() || removed_arguments.empty()) return;
  llvm::CloneFunction(&function, removed_arguments)->takeName(&function);
  function.eraseFromParent();
}

Edits collectEdits(llvm::Module& module) {
  Edits edits = {[&] { llvm::StripDebugInfo(module); }};
  std::vector<llvm::Function*> functions;
  for (llvm::Function& function : module) {
    if (!function.isDeclaration()) functions.push_back(&function);
  }
  forEachChunk(functions.size(), [&](size_t first, size_t count) {
    edits.emplace_back([chunk = llvm::ArrayRef(functions).slice(first, count).vec()] {
      llvm::for_each(chunk, std::mem_fn(&llvm::Function::deleteBody));
    });
  });
  for (llvm::Function* function : functions) {
    std::vector<llvm::Instruction*> removable_instructions;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (canRemoveInstruction(instruction)) removable_instructions.push_back(&instruction);
    }
    forEachChunk(removable_instructions.size(), [&](size_t first, size_t count) {
      edits.emplace_back(
          [chunk = llvm::ArrayRef(removable_instructions).slice(first, count).vec()] {
            for (llvm::Instruction* instruction : chunk) replaceInstruction(instruction, nullptr);
          });
    });
    for (llvm::Instruction& instruction : llvm::instructions(function))
      addInstructionEdits(instruction, edits);
    for (const llvm::Attribute& attribute : function->getAttributes().getFnAttrs()) {
      if (attribute.isStringAttribute())
        edits.emplace_back([=] { function->removeFnAttr(attribute.getKindAsString()); });
    }
    edits.emplace_back([=] { removeUnusedArguments(*function); });
  }
  return edits;
}

// Removes the blocks, instructions and globals that an edit has left unused. Returns false if a
// function has no exit block left.
bool removeDeadCode(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    llvm::EliminateUnreachableBlocks(function);
    for (llvm::BasicBlock& block : llvm::make_early_inc_range(function))
      llvm::MergeBlockIntoPredecessor(&block);
    for (llvm::BasicBlock& block : llvm::reverse(function)) {
      llvm::DeleteDeadPHIs(&block);
      for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::reverse(block))) {
        if (llvm::isInstructionTriviallyDead(&instruction)) instruction.eraseFromParent();
      }
    }
    if (llvm::none_of(function,
                      [](const llvm::BasicBlock& block) { return llvm::succ_empty(&block); }))
      return false;
  }
  for (llvm::GlobalVariable& variable : llvm::make_early_inc_range(module.globals())) {
    variable.removeDeadConstantUsers();
    if (variable.use_empty()) variable.eraseFromParent();
  }
  for (llvm::Function& function : llvm::make_early_inc_range(module)) {
    // Each release sets its own intrinsic attributes, and cannot parse those of later releases.
    if (function.isIntrinsic()) function.setAttributes({});
    if (function.isDeclaration() && function.use_empty()) function.eraseFromParent();
  }
  return true;
}

}  // namespace

std::optional<std::string> applyIrEdit(llvm::StringRef text, size_t edit_index) {
  llvm::LLVMContext context;
  llvm::SMDiagnostic error;
  const std::unique_ptr<llvm::Module> module = llvm::parseAssemblyString(text, error, context);
  const Edits edits = module ? collectEdits(*module) : Edits();
  if (edit_index >= edits.size()) return std::nullopt;
  edits[edit_index]();
  if (!removeDeadCode(*module)) return text.str();

  module->setSourceFileName("");
  std::string printed;
  llvm::raw_string_ostream out(printed);
  module->print(out, nullptr);
  std::string result;
  for (const llvm::StringRef line : llvm::split(printed, '\n')) {
    if (!line.empty() && !line.starts_with(";"))
      result.append(line.split("; preds = ").first.rtrim()).push_back('\n');
  }
  return result;
}

}  // namespace waitfuzz
