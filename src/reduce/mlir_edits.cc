#include "src/reduce/mlir_edits.h"

#include <functional>

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Transforms/RegionUtils.h"

namespace waitfuzz {
namespace {

namespace ll = mlir::LLVM;
using Edits = std::vector<std::function<void()>>;

void addEdits(mlir::Operation* op, bool keep_protocol, mlir::IRRewriter& rewriter, Edits& edits) {
  const llvm::StringRef name = op->getName().getStringRef();
  if (auto branch = llvm::dyn_cast<ll::CondBrOp>(op)) {
    for (const unsigned edge : {1U, 0U}) {
      edits.emplace_back([=, &rewriter]() mutable {
        rewriter.setInsertionPoint(op);
        rewriter.replaceOpWithNewOp<ll::BrOp>(
            op, branch.getSuccessorOperands(edge).getForwardedOperands(), op->getSuccessor(edge));
      });
    }
  }
  // A marker identifies its block in the final code.
  const bool is_marker = name == "rocdl.s.sleep" && !op->getParentRegion()->hasOneBlock() &&
                         op == &op->getBlock()->front();
  if (op->hasTrait<mlir::OpTrait::IsTerminator>() || is_marker ||
      (keep_protocol && name.contains(".s.barrier.")))
    return;
  if (op->use_empty()) return edits.push_back([=] { op->erase(); });
  if (op->getNumResults() != 1) return;
  llvm::SmallVector<mlir::Value> replacements(op->getOperands());
  if (op->getResult(0).getType().isInteger(32))
    llvm::append_range(replacements, op->getParentRegion()->getArguments().take_back());
  for (const mlir::Value value : replacements) {
    if (value.getType() == op->getResult(0).getType())
      edits.emplace_back([=, &rewriter] { rewriter.replaceOp(op, value); });
  }
}

void dropUnusedArguments(ll::LLVMFuncOp function) {
  llvm::BitVector unused;
  for (const mlir::BlockArgument argument : function.getArguments())
    unused.push_back(argument.use_empty());
  if (function.isExternal() || function.getArgAttrs()) return;
  mlir::Block& entry = function.getBody().front();
  entry.eraseArguments(unused);
  function.setFunctionType(ll::LLVMFunctionType::get(function.getFunctionType().getReturnType(),
                                                     llvm::to_vector(entry.getArgumentTypes())));
}

void simplifyFunction(ll::LLVMFuncOp function, mlir::IRRewriter& rewriter) {
  std::ignore = mlir::eraseUnreachableBlocks(rewriter, function.getBody());
  for (mlir::Block& block : llvm::make_early_inc_range(function.getBody())) {
    mlir::Block* predecessor = block.getSinglePredecessor();
    auto branch =
        predecessor != nullptr ? llvm::dyn_cast<ll::BrOp>(predecessor->getTerminator()) : nullptr;
    if (!branch) continue;
    const llvm::SmallVector<mlir::Value> values(branch.getOperands());
    branch.erase();
    rewriter.mergeBlocks(&block, predecessor, values);
  }
  std::ignore = mlir::runRegionDCE(rewriter, function.getBody());
}

}  // namespace

bool editMlir(mlir::Operation* module, size_t edit_index, bool keep_protocol) {
  mlir::IRRewriter rewriter(module->getContext());
  const auto functions = llvm::to_vector(module->getRegion(0).getOps<ll::LLVMFuncOp>());
  Edits edits;
  for (ll::LLVMFuncOp function : functions) {
    for (mlir::Block& block : llvm::reverse(function.getBody())) {
      for (mlir::Operation& op : llvm::reverse(block))
        addEdits(&op, keep_protocol, rewriter, edits);
    }
    edits.emplace_back([=] { dropUnusedArguments(function); });
  }
  if (edit_index >= edits.size()) return false;
  edits[edit_index]();
  for (const ll::LLVMFuncOp function : functions) simplifyFunction(function, rewriter);
  for (ll::GlobalOp global :
       llvm::make_early_inc_range(module->getRegion(0).getOps<ll::GlobalOp>())) {
    if (global.symbolKnownUseEmpty(module)) global.erase();
  }
  return true;
}

}  // namespace waitfuzz
