#include "src/toolchain/mlir_module.h"

#include <map>
#include <utility>

#include "llvm/IR/Module.h"
#include "mlir/Conversion/AMDGPUToROCDL/AMDGPUToROCDL.h"
#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/ROCDL/ROCDLToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "mlir/Transforms/Passes.h"

#include "src/program/request_program.h"
#include "src/support/format.h"
#include "src/toolchain/backend.h"

namespace waitfuzz {
namespace {

constexpr const char* kFileName = "program.mlir";

class Session {
 public:
  Session() {
    mlir::registerBuiltinDialectTranslation(context_);
    mlir::registerLLVMDialectTranslation(context_);
    mlir::registerROCDLDialectTranslation(context_);
    context_.loadDialect<mlir::amdgpu::AMDGPUDialect>();
    context_.loadAllAvailableDialects();
    context_.printOpOnDiagnostic(false);
    context_.getDiagEngine().registerHandler([this](mlir::Diagnostic& diagnostic) {
      if (const auto location = diagnostic.getLocation()->findInstanceOf<mlir::FileLineColLoc>()) {
        errors_ += std::format("line {}: ", location.getLine());
      }
      errors_ += diagnostic.str() + "\n";
    });
  }

  mlir::MLIRContext& getContext() { return context_; }
  mlir::ModuleOp createEmptyKernel() {
    if (!empty_kernel_)
      empty_kernel_ = mlir::parseSourceString<mlir::ModuleOp>(toMlir({}), &context_, kFileName);
    return empty_kernel_->clone();
  }
  llvm::Error takeError() { return llvm::createStringError(std::exchange(errors_, {})); }

  mlir::PassManager& getPassManager(MlirStep step, const Target& target) {
    const bool is_lowering = step == MlirStep::Lower;
    std::unique_ptr<mlir::PassManager>& manager = managers_[is_lowering ? &target : nullptr];
    if (!manager) {
      manager = std::make_unique<mlir::PassManager>(&context_);
      manager->addPass(is_lowering
                           ? mlir::createConvertAMDGPUToROCDLPass({std::string(target.name)})
                           : mlir::createCanonicalizerPass());
    }
    return *manager;
  }

  mlir::Location getLineLocation(size_t line) {
    while (line_locations_.size() <= line) {
      line_locations_.push_back(
          mlir::FileLineColLoc::get(&context_, kFileName, line_locations_.size(), 3));
    }
    return line_locations_[line];
  }

 private:
  mlir::MLIRContext context_{mlir::MLIRContext::Threading::DISABLED};
  std::string errors_;
  std::map<const Target*, std::unique_ptr<mlir::PassManager>> managers_;
  std::vector<mlir::Location> line_locations_;
  mlir::OwningOpRef<mlir::ModuleOp> empty_kernel_;
};

// Not destroyed at exit, when MLIR's static objects may already be destroyed.
Session* current_session = nullptr;
size_t live_module_count = 0;
size_t session_module_count = 0;

Session& getSession() { return *current_session; }

// Call this before parsing or building a module. An MLIRContext never frees attributes, so it is
// replaced periodically.
void renewSession() {
  constexpr size_t kMaxModules = 2000;
  if (current_session != nullptr && (live_module_count != 0 || session_module_count < kMaxModules))
    return;
  delete current_session;
  current_session = new Session;
  session_module_count = 0;
}

}  // namespace

std::string getMlirOptFlag(MlirStep step, const Target& target) {
  if (step == MlirStep::Lower)
    return "--convert-amdgpu-to-rocdl=chipset=" + std::string(target.name);
  return step == MlirStep::Canonicalize ? "--canonicalize" : "";
}

std::unique_ptr<llvm::Module> translateToLlvmIr(mlir::Operation* module,
                                                llvm::LLVMContext& context) {
  std::unique_ptr<llvm::Module> ir = mlir::translateModuleToLLVMIR(module, context);
  if (ir) nameValues(*ir);
  return ir;
}

MlirModule::MlirModule(mlir::Operation* op) : op_(op) {
  ++live_module_count;
  ++session_module_count;
}

void MlirModule::Deleter::operator()(mlir::Operation* op) const {
  op->destroy();
  --live_module_count;
}

llvm::Expected<MlirModule> MlirModule::parseText(llvm::StringRef text) {
  renewSession();
  mlir::OwningOpRef<mlir::ModuleOp> module =
      mlir::parseSourceString<mlir::ModuleOp>(text, &getSession().getContext(), kFileName);
  if (!module) return getSession().takeError();
  return MlirModule(module.release());
}

MlirModule MlirModule::buildFromRequests(std::span<const WaitRequest> requests) {
  renewSession();
  MlirModule module(getSession().createEmptyKernel());
  mlir::Operation& function = module.op_->getRegion(0).front().front();
  auto builder = mlir::OpBuilder::atBlockBegin(&function.getRegion(0).front());
  const mlir::Type i32 = builder.getI32Type();
  size_t line = kFirstRequestLine;
  for (const WaitRequest& request : requests) {
    const auto make_attribute = [&](WaitOperand operand) {
      const std::optional<int32_t> value = request[operand];
      return value ? mlir::IntegerAttr::get(i32, *value) : nullptr;
    };
    mlir::amdgpu::MemoryCounterWaitOp::create(
        builder, getSession().getLineLocation(line++), make_attribute(WaitOperand::Load),
        make_attribute(WaitOperand::Store), make_attribute(WaitOperand::Ds),
        make_attribute(WaitOperand::Exp), make_attribute(WaitOperand::Tensor));
  }
  builder.getBlock()->back().setLoc(getSession().getLineLocation(line));
  return module;
}

MlirModule MlirModule::joinModules(std::vector<MlirModule> parts) {
  mlir::ModuleOp joined = mlir::ModuleOp::create(getSession().getLineLocation(0));
  for (const auto [index, part] : llvm::enumerate(parts)) {
    mlir::Block& body = part.op_->getRegion(0).front();
    for (auto symbol : body.getOps<mlir::SymbolOpInterface>()) {
      const auto name = mlir::StringAttr::get(&getSession().getContext(),
                                              symbol.getName() + "_" + llvm::Twine(index));
      std::ignore = symbol.replaceAllSymbolUses(name, part.op_.get());
      symbol.setName(name);
    }
    joined.getBody()->getOperations().splice(joined.getBody()->end(), body.getOperations());
  }
  return MlirModule(joined);
}

MlirModule MlirModule::cloneModule() const { return MlirModule(op_->clone()); }

std::string MlirModule::printText(bool with_locations) const {
  std::string text;
  llvm::raw_string_ostream out(text);
  op_->print(out, mlir::OpPrintingFlags().assumeVerified().enableDebugInfo(with_locations));
  return text;
}

llvm::Error MlirModule::runStep(MlirStep step, const Target& target) {
  if (step == MlirStep::Reprint) {
    llvm::Expected<MlirModule> reparsed = parseText(printText());
    if (!reparsed) return reparsed.takeError();
    *this = std::move(*reparsed);
  } else if (mlir::failed(getSession().getPassManager(step, target).run(op_.get()))) {
    return getSession().takeError();
  }
  return llvm::Error::success();
}

llvm::Expected<std::unique_ptr<llvm::Module>> MlirModule::translateToLlvmIr(
    llvm::LLVMContext& context) const {
  std::unique_ptr<llvm::Module> module = waitfuzz::translateToLlvmIr(op_.get(), context);
  if (!module) return getSession().takeError();
  return module;
}

}  // namespace waitfuzz
