#include "src/toolchain/gpu_pipeline.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Module.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ArithToAMDGPU/ArithToAMDGPU.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ComplexToLLVM/ComplexToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVM.h"
#include "mlir/Conversion/GPUToROCDL/GPUToROCDLPass.h"
#include "mlir/Conversion/IndexToLLVM/IndexToLLVM.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/ReconcileUnrealizedCasts/ReconcileUnrealizedCasts.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVMPass.h"
#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "mlir/Dialect/AMDGPU/Transforms/Passes.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Transforms/Passes.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/GPU/GPUToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/ROCDL/ROCDLToLLVMIRTranslation.h"
#include "mlir/Transforms/Passes.h"

#include "oracles/rocdl.h"
#include "src/support/format.h"
#include "src/toolchain/backend.h"
#include "src/toolchain/tools.h"

namespace waitfuzz {
namespace {

using Module = mlir::OwningOpRef<mlir::ModuleOp>;

// {0} is the chipset. None of these passes merges two waits.
constexpr std::string_view kPipeline =
    "gpu-kernel-outlining,gpu.module(amdgpu-emulate-atomics{{chipset={0}}},"
    "amdgpu-maskedload-to-load,convert-arith-to-amdgpu{{chipset={0}}},convert-vector-to-scf,"
    "affine-expand-index-ops,amdgpu-resolve-strided-metadata,expand-strided-metadata,lower-affine,"
    "arith-expand,convert-scf-to-cf,convert-gpu-to-rocdl{{chipset={0} runtime=HIP}},"
    "convert-vector-to-llvm,convert-gpu-to-rocdl{{chipset={0} runtime=HIP}},"
    "reconcile-unrealized-casts)";

void registerPasses() {
  static const bool done = [] {
    mlir::registerPass([] { return mlir::createCanonicalizerPass(); });
    mlir::registerPass([] { return mlir::createGpuKernelOutliningPass(); });
    mlir::registerPass([] { return mlir::amdgpu::createAmdgpuEmulateAtomicsPass(); });
    mlir::registerPass([] { return mlir::amdgpu::createAmdgpuMaskedloadToLoadPass(); });
    mlir::registerPass([] { return mlir::amdgpu::createAmdgpuResolveStridedMetadataPass(); });
    mlir::registerPass([] { return mlir::createArithToAMDGPUConversionPass(); });
    mlir::registerPass([] { return mlir::createConvertVectorToSCFPass(); });
    mlir::registerPass([] { return mlir::affine::createAffineExpandIndexOpsPass(); });
    mlir::registerPass([] { return mlir::memref::createExpandStridedMetadataPass(); });
    mlir::registerPass([] { return mlir::createLowerAffinePass(); });
    mlir::registerPass([] { return mlir::arith::createArithExpandOpsPass(); });
    mlir::registerPass([] { return mlir::createSCFToControlFlowPass(); });
    mlir::registerPass([] { return mlir::createConvertGpuOpsToROCDLOps(); });
    mlir::registerPass([] { return mlir::createConvertVectorToLLVMPass(); });
    mlir::registerPass([] { return mlir::createReconcileUnrealizedCastsPass(); });
    return true;
  }();
  std::ignore = done;
}

class Lowering {
 public:
  Lowering() {
    mlir::DialectRegistry registry;
    registry
        .insert<mlir::affine::AffineDialect, mlir::amdgpu::AMDGPUDialect, mlir::arith::ArithDialect,
                mlir::cf::ControlFlowDialect, mlir::complex::ComplexDialect, mlir::DLTIDialect,
                mlir::func::FuncDialect, mlir::gpu::GPUDialect, mlir::index::IndexDialect,
                mlir::math::MathDialect, mlir::memref::MemRefDialect, mlir::scf::SCFDialect,
                mlir::ub::UBDialect, mlir::vector::VectorDialect>();
    for (const auto register_interface :
         {mlir::arith::registerConvertArithToLLVMInterface,
          mlir::cf::registerConvertControlFlowToLLVMInterface,
          mlir::registerConvertComplexToLLVMInterface, mlir::registerConvertFuncToLLVMInterface,
          mlir::index::registerConvertIndexToLLVMInterface,
          mlir::registerConvertMathToLLVMInterface, mlir::registerConvertMemRefToLLVMInterface,
          mlir::ub::registerConvertUBToLLVMInterface,
          mlir::vector::registerConvertVectorToLLVMInterface}) {
      register_interface(registry);
    }
    mlir::registerBuiltinDialectTranslation(registry);
    mlir::registerGPUDialectTranslation(registry);
    mlir::registerLLVMDialectTranslation(registry);
    mlir::registerROCDLDialectTranslation(registry);
    context_.appendDialectRegistry(registry);
    context_.loadAllAvailableDialects();
    // Other projects leave their attributes on functions.
    context_.allowUnregisteredDialects();
    context_.printOpOnDiagnostic(false);
    context_.getDiagEngine().registerHandler([this](mlir::Diagnostic& diagnostic) {
      if (diagnostic.getSeverity() != mlir::DiagnosticSeverity::Error || !error_.empty()) return;
      const auto location = diagnostic.getLocation()->findInstanceOf<mlir::FileLineColLoc>();
      error_ = (location ? std::format("line {}: ", location.getLine()) : "") + diagnostic.str();
    });
    registerPasses();
  }

  llvm::Expected<LoweredMlir> lowerModule(llvm::StringRef text, const Target& target,
                                          bool canonicalize) {
    Module module = mlir::parseSourceString<mlir::ModuleOp>(text, &context_, "input");
    if (!module) return takeError();
    std::string unregistered_op;
    module->walk([&](mlir::Operation* op) {
      if (!op->isRegistered()) unregistered_op = op->getName().getStringRef();
    });
    if (!unregistered_op.empty())
      return llvm::createStringError("has the operation " + unregistered_op +
                                     ", which the GPU-to-ROCDL pipeline does not lower");
    wrapInGpuModule(*module);
    if (llvm::Error error =
            canonicalize ? runPipeline(module, "canonicalize") : llvm::Error::success())
      return error;
    LoweredMlir lowered{liftMlir(*module)};
    // The operation names are owned by `context_`, so replace them with static strings.
    for (SourceOp& op : lowered.ops)
      op.name = op.role == SourceOp::Role::Wait ? findWaitName(op.name) : "";
    if (llvm::Error error = runPipeline(module, std::format(kPipeline, target.name))) return error;
    module->walk([&](mlir::LLVM::LLVMFuncOp function) {
      if (kernels_.contains(function.getName()) && !function.isExternal())
        function->setAttr("rocdl.kernel", mlir::UnitAttr::get(&context_));
    });
    llvm::SmallVector<mlir::gpu::GPUModuleOp> gpu_modules;
    module->walk([&](mlir::gpu::GPUModuleOp gpu_module) { gpu_modules.push_back(gpu_module); });
    for (const mlir::gpu::GPUModuleOp gpu_module : gpu_modules) {
      llvm::LLVMContext context;
      const std::unique_ptr<llvm::Module> ir = translateToLlvmIr(gpu_module, context);
      if (!ir) return takeError();
      lowered.modules.push_back(printForRelease(*ir, getSelectedTools().getRelease()));
    }
    return lowered;
  }

 private:
  llvm::Error takeError() { return llvm::createStringError(std::exchange(error_, {})); }

  static std::string_view findWaitName(std::string_view name) {
    return std::ranges::find(kRocdlWaits, name, &RocdlWait::name)->name;
  }

  // Wraps standalone device code, as Wave and Triton emit it, in a gpu.module.
  void wrapInGpuModule(mlir::ModuleOp module) {
    bool has_device_code = false;
    module.walk([&](mlir::Operation* op) {
      has_device_code |= llvm::isa<mlir::gpu::GPUModuleOp, mlir::gpu::LaunchOp>(op);
    });
    if (has_device_code) return;
    llvm::SmallVector<mlir::Operation*> top_level_ops;
    module.walk([&](mlir::Operation* op) {
      if (llvm::isa_and_present<mlir::ModuleOp>(op->getParentOp()) &&
          !llvm::isa<mlir::ModuleOp>(op))
        top_level_ops.push_back(op);
    });
    auto builder = mlir::OpBuilder::atBlockEnd(module.getBody());
    auto wrapper = mlir::gpu::GPUModuleOp::create(builder, module.getLoc(), "device");
    for (mlir::Operation* op : top_level_ops)
      op->moveBefore(wrapper.getBody(), wrapper.getBody()->end());
    for (auto function : wrapper.getOps<mlir::func::FuncOp>()) {
      if (function.isPublic() && function.getNumResults() == 0 &&
          function.symbolKnownUseEmpty(wrapper))
        kernels_.insert(function.getName());
    }
  }

  llvm::Error runPipeline(Module& module, const std::string& passes) {
    if (const std::string& program = getSelectedTools().mlir_opt; !program.empty()) {
      std::string text;
      llvm::raw_string_ostream out(text);
      module->print(out, mlir::OpPrintingFlags().enableDebugInfo());
      llvm::Expected<std::string> output =
          runTool({program, "--allow-unregistered-dialect", "--mlir-print-debuginfo",
                   "--pass-pipeline=builtin.module(" + passes + ")"},
                  text, nullptr, kUserFileTimeoutSeconds);
      if (!output) return output.takeError();
      module = mlir::parseSourceString<mlir::ModuleOp>(*output, &context_, "input");
      return module ? llvm::Error::success() : takeError();
    }
    mlir::PassManager manager(&context_, mlir::ModuleOp::getOperationName());
    return mlir::succeeded(mlir::parsePassPipeline(passes, manager)) &&
                   mlir::succeeded(manager.run(*module))
               ? llvm::Error::success()
               : takeError();
  }

  mlir::MLIRContext context_{mlir::MLIRContext::Threading::DISABLED};
  std::string error_;
  llvm::StringSet<> kernels_;
};

}  // namespace

llvm::Expected<LoweredMlir> lowerMlir(llvm::StringRef text, const Target& target,
                                      bool canonicalize) {
  return Lowering().lowerModule(text, target, canonicalize);
}

}  // namespace waitfuzz
