#include "src/toolchain/machine_kernel.h"

#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MIRParser/MIRParser.h"
#include "llvm/CodeGen/MIRPrinter.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Target/TargetMachine.h"

#include "src/lift/machine_function.h"
#include "src/lift/mc.h"
#include "src/support/format.h"
#include "src/toolchain/diagnostics.h"
#include "src/toolchain/machine_builder.h"
#include "src/toolchain/target_machine.h"

namespace waitfuzz {
namespace {

// The allocator of a MachineFunction never frees memory, so a cached function is replaced after
// this many uses.
constexpr unsigned kMaxReuses = 2000;

constexpr const char* kExpandWaits = "amdgpu-expand-waitcnt-profiling";

struct ConventionInfo {
  llvm::CallingConv::ID id;
  const char* keyword;
};
constexpr ConventionInfo kConventions[] = {{llvm::CallingConv::AMDGPU_KERNEL, "amdgpu_kernel "},
                                           {llvm::CallingConv::C, ""},
                                           {llvm::CallingConv::AMDGPU_PS, "amdgpu_ps "}};

void setBoolAttribute(llvm::Function& function, llvm::StringRef name, bool enabled) {
  if (function.hasFnAttribute(name) == enabled) return;
  enabled ? function.addFnAttr(name, "true") : function.removeFnAttr(name);
}

// The MIR parser requires an implicit vcc at full width. In wave32 it then narrows the operand,
// which is printed as vcc_lo.
std::string widenImplicitVcc(std::string mir) {
  for (const std::string_view narrow : {"implicit $vcc_lo", "implicit-def $vcc_lo"}) {
    for (size_t position = 0; (position = mir.find(narrow, position)) != std::string::npos;) {
      mir.erase(position + narrow.size() - 3, 3);
    }
  }
  return mir;
}

}  // namespace

struct MachineKernel::Impl {
  CompileOptions options;
  llvm::TargetMachine& machine;
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> module;
  std::unique_ptr<llvm::legacy::FunctionPassManager> passes;
  llvm::MachineModuleInfo* module_info = nullptr;  // Owned by `passes`.
  std::vector<llvm::MachineFunction*> functions;
  llvm::MachineFunction* selected_function = nullptr;
  // The functions that the MIR declares as entry functions, regardless of calling convention.
  std::set<std::string, std::less<>> entry_functions;
  std::unique_ptr<MachineBuilder> builder;
  unsigned reuse_count = 0;

  bool isEntryFunction(const llvm::Function& source) const {
    return source.getCallingConv() != llvm::CallingConv::C ||
           entry_functions.contains(std::string_view(source.getName()));
  }

  void setModule(std::unique_ptr<llvm::Module> new_module) {
    module = std::move(new_module);
    module->setTargetTriple(getMcTables().triple);
    module->setDataLayout(machine.createDataLayout());
    passes = std::make_unique<llvm::legacy::FunctionPassManager>(module.get());
    auto* wrapper = new llvm::MachineModuleInfoWrapperPass(&machine);
    module_info = &wrapper->getMMI();
    passes->add(wrapper);
    passes->add(llvm::PassRegistry::getPassRegistry()
                    ->getPassInfo(llvm::StringRef("si-insert-waitcnts"))
                    ->createPass());
    passes->doInitialization();
  }

  void createKernel(CallingConvention convention, bool dynamic_vgprs) {
    setModule(std::make_unique<llvm::Module>("kernel", context));
    auto* kernel =
        llvm::Function::Create(llvm::FunctionType::get(llvm::Type::getVoidTy(context), false),
                               llvm::Function::ExternalLinkage, "kernel", *module);
    kernel->setCallingConv(kConventions[toIndex(convention)].id);
    if (dynamic_vgprs) kernel->addFnAttr("amdgpu-dynamic-vgpr-block-size", "16");
    llvm::ReturnInst::Create(context, llvm::BasicBlock::Create(context, "", kernel));
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the module owns them.
    selected_function = &module_info->getOrCreateMachineFunction(*kernel);
    functions = {selected_function};
    builder = std::make_unique<MachineBuilder>(*selected_function);
  }
};

MachineKernel::MachineKernel(const CompileOptions& options)
    : impl_(new Impl{.options = options, .machine = getTargetMachine(options)}) {}

MachineKernel::~MachineKernel() = default;

std::shared_ptr<MachineKernel> MachineKernel::buildKernel(const MachineProgram& program) {
  static std::map<std::tuple<const Target*, std::string, CallingConvention, bool>,
                  std::shared_ptr<MachineKernel>>
      cache;
  std::shared_ptr<MachineKernel>& kernel = cache[{program.options.target, program.options.features,
                                                  program.convention, program.dynamic_vgprs}];
  if (kernel.use_count() != 1 || ++kernel->impl_->reuse_count == kMaxReuses) {
    kernel = std::make_shared<MachineKernel>(program.options);
    kernel->impl_->createKernel(program.convention, program.dynamic_vgprs);
  }
  kernel->impl_->options.opt_level = program.options.opt_level;
  setBoolAttribute(kernel->getMachineFunction().getFunction(), "amdgpu-expert-scheduling-mode",
                   program.expert_mode);
  setBoolAttribute(kernel->getMachineFunction().getFunction(), kExpandWaits, program.expands_waits);
  kernel->impl_->builder->replaceBody(program);
  return kernel;
}

llvm::Expected<std::shared_ptr<MachineKernel>> MachineKernel::parseMir(
    llvm::StringRef mir, const CompileOptions& options) {
  auto kernel = std::make_shared<MachineKernel>(options);
  Impl& impl = *kernel->impl_;
  const DiagnosticCollector diagnostics(impl.context);
  const std::unique_ptr<llvm::MIRParser> parser = llvm::createMIRParser(
      llvm::MemoryBuffer::getMemBufferCopy(widenImplicitVcc(mir.str()), "program.mir"),
      impl.context);
  std::unique_ptr<llvm::Module> module =
      parser->parseIRModule([&](llvm::StringRef, llvm::StringRef) {
        return impl.machine.createDataLayout().getStringRepresentation();
      });
  if (!module) return diagnostics.makeError();
  impl.setModule(std::move(module));
  for (llvm::StringRef name; llvm::StringRef line : llvm::split(mir, '\n')) {
    if (const std::optional<llvm::StringRef> declared_name = parseFunctionName(line))
      name = *declared_name;
    if (line.split('#').first.split("isEntryFunction:").second.ltrim().starts_with("true"))
      impl.entry_functions.emplace(name);
  }
  if (parser->parseMachineFunctions(*impl.module, *impl.module_info))
    return diagnostics.makeError();
  for (const llvm::Function& function : *impl.module) {
    if (llvm::MachineFunction* machine_function = impl.module_info->getMachineFunction(function))
      impl.functions.push_back(machine_function);
  }
  if (impl.functions.empty()) return llvm::createStringError("expected a machine function");
  kernel->selectFunction(0);
  return kernel;
}

const CompileOptions& MachineKernel::getOptions() const { return impl_->options; }

size_t MachineKernel::size() const { return impl_->functions.size(); }

MachineKernel& MachineKernel::selectFunction(size_t index) {
  impl_->selected_function = impl_->functions[index];
  return *this;
}

llvm::MachineFunction& MachineKernel::getMachineFunction() const {
  return *impl_->selected_function;
}

llvm::StringRef MachineKernel::getFunctionName() const { return getMachineFunction().getName(); }

bool MachineKernel::expandsWaits() const {
  return getMachineFunction().getFunction().hasFnAttribute(kExpandWaits);
}

void MachineKernel::insertWaits() {
  impl_->machine.setOptLevel(static_cast<llvm::CodeGenOptLevel>(getOptions().opt_level));
  for (llvm::MachineFunction* machine_function : impl_->functions)
    impl_->passes->run(machine_function->getFunction());
}

std::string MachineKernel::runMachineVerifier() const {
  std::string error_text;
  llvm::raw_string_ostream out(error_text);
  getMachineFunction().verify(static_cast<llvm::Pass*>(nullptr), nullptr, &out,
                              /*AbortOnError=*/false);
  return llvm::StringRef(error_text).substr(error_text.find("*** Bad")).str();
}

std::string MachineKernel::printMir() const {
  std::string ir = "--- |\n";
  std::string text;
  for (const llvm::MachineFunction* machine_function : impl_->functions) {
    const llvm::Function& source = machine_function->getFunction();
    const auto* convention =
        std::ranges::find(kConventions, source.getCallingConv(), &ConventionInfo::id);
    std::string attributes;
    for (const llvm::Attribute& attribute : source.getAttributes().getFnAttrs()) {
      if (attribute.isStringAttribute() && attribute.getKindAsString().starts_with("amdgpu-"))
        attributes += attribute.getAsString() + " ";
    }
    ir += std::format("  define {}void @{}() {}{{ ret void }}\n",
                      convention == std::end(kConventions) ? "" : convention->keyword,
                      source.getName(), attributes);
    // The fields before the body follow from the calling convention, and are omitted for
    // readability.
    text += std::format("---\nname: {}\nmachineFunctionInfo:\n  isEntryFunction: {}\n",
                        source.getName(), impl_->isEntryFunction(source));
    std::string function_text;
    llvm::raw_string_ostream out(function_text);
    llvm::printMIR(out, *impl_->module_info, *machine_function);
    for (const llvm::StringRef line : llvm::split(
             llvm::StringRef(function_text).substr(function_text.find("\nbody:") + 1), '\n')) {
      if (!line.trim().empty()) text.append(line).append("\n");
    }
  }
  return widenImplicitVcc(ir + "...\n" + text);
}

Function MachineKernel::liftFunction() const {
  return liftMachineFunction(
      getMachineFunction(), getOptions().getFamily(),
      computeModes(*getOptions().target, getOptions().features),
      /*callable=*/!impl_->isEntryFunction(getMachineFunction().getFunction()));
}

}  // namespace waitfuzz
