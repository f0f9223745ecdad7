#include "src/toolchain/backend.h"

#include <format>
#include <vector>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/AsmParser/AsmParserContext.h"
#include "llvm/CodeGen/MIRParser/MIRParser.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/PassInfo.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Target/TargetMachine.h"

#include "src/lift/mc.h"
#include "src/support/format.h"
#include "src/toolchain/diagnostics.h"
#include "src/toolchain/scoped_flags.h"
#include "src/toolchain/target_machine.h"
#include "src/toolchain/toolchain.h"

namespace waitfuzz {
namespace {

// Prints the same dump as -print-before. LLVM's printer recomputes the slot numbers of the whole
// module for each function.
class SnapshotPrinter : public llvm::MachineFunctionPass {
 public:
  explicit SnapshotPrinter(llvm::raw_ostream& out) : MachineFunctionPass(id), out_(out) {}

  void getAnalysisUsage(llvm::AnalysisUsage& usage) const override {
    usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(usage);
  }

  bool runOnMachineFunction(llvm::MachineFunction& function) override {
    if (!slots_)
      slots_.emplace(function.getFunction().getParent(), /*ShouldInitializeAllMetadata=*/false);
    slots_->incorporateFunction(function.getFunction());
    out_ << "# Machine code for function " << function.getName() << ": \n";
    for (const llvm::MachineBasicBlock& block : function) block.print(out_, *slots_);
    out_ << "# End machine code\n";
    return false;
  }

 private:
  static inline char id = 0;

  llvm::raw_ostream& out_;
  std::optional<llvm::ModuleSlotTracker> slots_;
};

class SnapshotPassManager : public llvm::legacy::PassManager {
 public:
  SnapshotPassManager(llvm::StringRef snapshot_before, llvm::raw_ostream& out) : out_(out) {
    const llvm::PassInfo* info =
        llvm::PassRegistry::getPassRegistry()->getPassInfo(snapshot_before);
    if (!snapshot_before.empty() && info != nullptr) snapshot_before_ = info->getTypeInfo();
  }

  void add(llvm::Pass* pass) override {
    if (pass->getPassID() == snapshot_before_) PassManager::add(new SnapshotPrinter(out_));
    PassManager::add(pass);
  }

 private:
  const void* snapshot_before_ = nullptr;
  llvm::raw_ostream& out_;
};

auto makeDataLayoutCallback(const CompileOptions& options) {
  return [&options](llvm::StringRef, llvm::StringRef) {
    return getTargetMachine(options).createDataLayout().getStringRepresentation();
  };
}

llvm::Error prepareFunctions(llvm::Module& module, const CompileOptions& options) {
  for (llvm::Function& function : module) {
    // The backend would compile a call to an external function of that name.
    if (function.isIntrinsic() && function.getIntrinsicID() == llvm::Intrinsic::not_intrinsic &&
        !function.use_empty())
      return makeMissingIntrinsicError(kLinkedRelease, function.getName());
    const llvm::StringRef gpu = function.getFnAttribute("target-cpu").getValueAsString();
    if (!gpu.empty() && !function.isDeclaration() &&
        !getSubtarget(*options.target, "").isCPUStringValid(gpu)) {
      return llvm::make_error<UnsupportedProgram>(
          std::format("LLVM {} does not know the GPU {}, which is the \"target-cpu\" of {}",
                      kLinkedRelease, gpu.str(), function.getName().str()));
    }
    // As in llc, the command line's features come after a function's own.
    const llvm::StringRef function_features =
        function.getFnAttribute("target-features").getValueAsString();
    if (!options.features.empty() && function.hasFnAttribute("target-features"))
      function.addFnAttr(
          "target-features",
          (function_features + (function_features.empty() ? "" : ",") + options.features).str());
  }
  return llvm::Error::success();
}

std::unique_ptr<llvm::MIRParser> createMirParser(const BackendJob& job,
                                                 llvm::LLVMContext& context) {
  return llvm::createMIRParser(llvm::MemoryBuffer::getMemBufferCopy(job.program, "input"), context);
}

}  // namespace

llvm::Expected<std::unique_ptr<llvm::Module>> parseProgram(const BackendJob& job,
                                                           llvm::LLVMContext& context,
                                                           InstructionLineMap* lines) {
  const DiagnosticCollector diagnostics(context);
  const auto layout_callback = makeDataLayoutCallback(job.options);
  if (job.is_mir) {
    std::unique_ptr<llvm::Module> module =
        createMirParser(job, context)->parseIRModule(layout_callback);
    if (!module) return diagnostics.makeError();
    return module;
  }
  llvm::SMDiagnostic error;
  llvm::AsmParserContext parser_context;
  std::unique_ptr<llvm::Module> module =
      llvm::parseIR({job.program, "input"}, error, context, llvm::ParserCallbacks(layout_callback),
                    lines != nullptr ? &parser_context : nullptr);
  if (!module) {
    return llvm::createStringError(
        error.getLineNo() > 0 ? std::format("line {}: {}", error.getLineNo(), error.getMessage())
                              : error.getMessage().str());
  }
  for (const llvm::Function& function : *module) {
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      if (const auto location = parser_context.getInstructionLocation(&instruction))
        (*lines)[&instruction] = location->Start.Line + 1;
    }
  }
  return module;
}

llvm::Expected<BackendOutput> runBackend(const BackendJob& job, llvm::Module* module) {
  const CompileOptions& options = job.options;
  ScopedFlags flags;
  llvm::TargetMachine& machine = getTargetMachine(options);
  if (llvm::Error error = flags.applyFlags(options.flags)) return error;
  std::optional<llvm::LLVMContext> owned_context;
  std::unique_ptr<llvm::Module> owned_module;
  std::unique_ptr<llvm::MIRParser> mir_parser;
  if (job.is_mir) module = nullptr;
  llvm::LLVMContext& context = module != nullptr ? module->getContext() : owned_context.emplace();
  if (module == nullptr && !job.is_mir) {
    if (llvm::Error error = parseProgram(job, context).moveInto(owned_module)) return error;
  }
  const DiagnosticCollector diagnostics(context);
  if (job.is_mir)
    owned_module = (mir_parser = createMirParser(job, context))
                       ->parseIRModule(makeDataLayoutCallback(options));
  if (module == nullptr) module = owned_module.get();
  if (module == nullptr) return diagnostics.makeError();
  module->setTargetTriple(machine.getTargetTriple());
  module->setDataLayout(machine.createDataLayout());
  std::string error_text;
  if (llvm::raw_string_ostream out(error_text); llvm::verifyModule(*module, &out))
    return llvm::createStringError(error_text);

  if (llvm::Error error = prepareFunctions(*module, options)) return error;

  // A pipeline cannot be reused for another module, because its passes retain metadata of this
  // context. Building a pipeline overwrites these options, so they are set for each module.
  machine.setOptLevel(static_cast<llvm::CodeGenOptLevel>(options.opt_level));
  machine.setGlobalISel(options.global_isel);
  machine.setFastISel(false);
  BackendOutput output;
  llvm::SmallString<0> assembly;
  {
    llvm::raw_svector_ostream out(assembly);
    llvm::raw_string_ostream snapshots(output.snapshots);
    SnapshotPassManager passes(job.snapshot_before, snapshots);
    passes.add(new llvm::TargetLibraryInfoWrapperPass(machine.getTargetTriple()));
    auto* info = new llvm::MachineModuleInfoWrapperPass(&machine);
    machine.addPassesToEmitFile(passes, out, nullptr, llvm::CodeGenFileType::AssemblyFile,
                                /*DisableVerify=*/true, info);
    if (mir_parser && mir_parser->parseMachineFunctions(*module, info->getMMI()))
      return diagnostics.makeError();
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the pipeline owns its passes.
    passes.run(*module);
  }
  if (diagnostics.hasErrors()) return diagnostics.makeError();
  output.assembly = assembly.str();
  return output;
}

void nameValues(llvm::Module& module) {
  for (llvm::Function& function : module) {
    unsigned name_count = 0;
    const auto assign_name = [&](llvm::Value& value) {
      if (!value.hasName()) value.setName("wf." + llvm::Twine(name_count++) + ".");
      // The backend names a copy of %p by appending a number.
      if (value.getType()->isPointerTy() && llvm::isDigit(value.getName().back()))
        value.setName(value.getName().str() + ".");
    };
    for (llvm::Argument& argument : function.args()) assign_name(argument);
    for (llvm::BasicBlock& block : function) {
      assign_name(block);
      for (llvm::Instruction& instruction : block) {
        if (instruction.getType()->isPointerTy()) assign_name(instruction);
      }
    }
  }
}

std::string printForRelease(llvm::Module& module, int release) {
  for (llvm::Function& function : module) {
    if (release >= kLinkedRelease) break;
    // Each release assigns its own attributes to intrinsics.
    if (function.isIntrinsic()) function.setAttributes({});
    if (!hasOverloadedReadFirstLane(release) &&
        function.getName() == "llvm.amdgcn.readfirstlane.i32")
      function.setName("llvm.amdgcn.readfirstlane");
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (llvm::isa<llvm::GetElementPtrInst, llvm::CastInst, llvm::ICmpInst>(instruction) ||
          instruction.getOpcode() == llvm::Instruction::Or) {
        instruction.dropPoisonGeneratingFlags();
      }
      if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction))
        call->removeRetAttr(llvm::Attribute::Range);
    }
  }
  module.setDataLayout("");
  std::string text;
  llvm::raw_string_ostream out(text);
  module.print(out, nullptr);
  return text;
}

}  // namespace waitfuzz
