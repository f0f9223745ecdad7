#include "src/obligations/source.h"

#include <algorithm>

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/MemoryModelRelaxationAnnotations.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

#include "oracles/analysis/control_flow.h"
#include "src/obligations/address.h"
#include "src/obligations/fence_obligations.h"
#include "src/obligations/wave_interpreter.h"

namespace waitfuzz {
namespace {

using AccessKind = SourceAccess::AccessKind;

class FunctionReader {
 public:
  FunctionReader(const llvm::Function& function, const Source& source,
                 llvm::function_ref<uint32_t(const llvm::Instruction&)> get_line)
      : function_(function),
        source_(source),
        get_line_(get_line),
        address_reader_(function.getDataLayout()) {}

  SourceFunction readFunction() && {
    readAttributes();
    std::vector<const llvm::BasicBlock*> blocks;
    llvm::DenseMap<const llvm::BasicBlock*, uint32_t> block_indices;
    for (const llvm::BasicBlock& block : function_) {
      block_indices[&block] = blocks.size();
      blocks.push_back(&block);
    }
    std::vector<std::vector<uint32_t>> successors(blocks.size());
    for (const auto& [block_index, block] : llvm::enumerate(blocks)) {
      for (const llvm::BasicBlock* next : llvm::successors(block))
        successors[block_index].push_back(block_indices[next]);
    }
    const auto entry_counts =
        computeFenceCounts(successors, [&](uint32_t block_index, FenceCounts& fence_counts) {
          for (const llvm::Instruction& instruction : *blocks[block_index])
            countInstruction(instruction, fence_counts);
        });
    for (const llvm::Argument& argument : function_.args()) recordPointer(&argument);
    for (const auto& [block_index, block] : llvm::enumerate(blocks)) {
      if (!entry_counts[block_index]) continue;
      FenceCounts fence_counts = *entry_counts[block_index];
      block_index_ = block_index;
      for (const llvm::Instruction& instruction : *block) {
        visitInstruction(instruction, fence_counts);
        recordSyncOperation(instruction);
        countIfAtomic(instruction, result_.atomic_totals);
        countInstruction(instruction, fence_counts);
      }
      if (!successors[block_index].empty()) continue;
      if (!result_.exit_counts) result_.exit_counts = fence_counts;
      result_.exit_counts->widenBounds(fence_counts);
    }
    return std::move(result_);
  }

 private:
  void readAttributes() {
    namespace cc = llvm::CallingConv;
    result_.callable =
        llvm::is_contained({cc::C, cc::Fast, cc::Cold, cc::AMDGPU_Gfx, cc::AMDGPU_Gfx_WholeWave},
                           function_.getCallingConv());
    result_.is_exported = !function_.isDiscardableIfUnused();
    result_.mcpu = function_.getFnAttribute("target-cpu").getValueAsString();
    result_.features = function_.getFnAttribute("target-features").getValueAsString();
    result_.tg_split_attribute = function_.hasFnAttribute("amdgpu-tg-split");
    result_.expands_waits = function_.hasFnAttribute("amdgpu-expand-waitcnt-profiling");
    // By default, the workgroup of a graphics shader is one wave.
    const bool is_compute =
        result_.callable || llvm::is_contained({cc::AMDGPU_KERNEL, cc::SPIR_KERNEL, cc::AMDGPU_CS},
                                               function_.getCallingConv());
    if (!is_compute) result_.max_workgroup_size = 1;
    function_.getFnAttribute("amdgpu-flat-work-group-size")
        .getValueAsString()
        .split(',')
        .second.trim()
        .getAsInteger(10, result_.max_workgroup_size);
    result_.line = get_line_(function_.front().front());
  }

  SourceFence describeFence(const llvm::FenceInst& fence) const {
    SourceFence result{fence.getOrdering(), fence.getSyncScopeID()};
    const llvm::MMRAMetadata tags(fence);
    // "amdgpu-as" is the name of the tag up to release 20.
    for (const char* prefix : {"amdgpu-as", "amdgpu-synchronize-as"}) {
      if (!tags.hasTagWithPrefix(prefix)) continue;
      result.has_mmra = true;
      result.orders_lds = tags.hasTag(prefix, "local");
      result.orders_global = tags.hasTag(prefix, "global");
    }
    return result;
  }

  void countIfAtomic(const llvm::Instruction& instruction, FenceCounts& fence_counts) const {
    const auto count_access = [&](const auto* access, llvm::AtomicOrdering ordering) {
      countAtomic({.loads = instruction.hasAtomicLoad(),
                   .stores = instruction.hasAtomicStore(),
                   .ordering = ordering,
                   .scope = source_.scopes[access->getSyncScopeID()],
                   .space = access->getPointerAddressSpace()},
                  fence_counts);
    };
    if (!instruction.isAtomic()) return;
    llvm::TypeSwitch<const llvm::Instruction*>(&instruction)
        .Case<llvm::LoadInst, llvm::StoreInst, llvm::AtomicRMWInst>(
            [&](const auto* access) { count_access(access, access->getOrdering()); })
        .Case([&](const llvm::AtomicCmpXchgInst* access) {
          count_access(access, access->getMergedOrdering());
        });
  }

  void countInstruction(const llvm::Instruction& instruction, FenceCounts& fence_counts) const {
    countIfAtomic(instruction, fence_counts);
    if (const auto* fence = llvm::dyn_cast<llvm::FenceInst>(&instruction)) {
      const SourceFence source_fence = describeFence(*fence);
      countFence(source_fence, source_.scopes[source_fence.scope], fence_counts);
    }
    if (isWaitIntrinsic(getCalleeName(instruction))) fence_counts.incrementCount(FenceKind::Wait);
  }

  static bool isWaitIntrinsic(llvm::StringRef name) {
    return name.starts_with("llvm.amdgcn.s.wait") && name.ends_with("cnt");
  }

  static std::optional<SourceSyncOperation> describeSyncOperation(
      const llvm::Instruction& instruction) {
    using enum SourceSyncOperation::Kind;
    if (const auto* fence = llvm::dyn_cast<llvm::FenceInst>(&instruction))
      return SourceSyncOperation{Fence, fence->getSyncScopeID(), fence->getOrdering()};
    const llvm::StringRef name = getCalleeName(instruction);
    if (name == "llvm.amdgcn.s.barrier") return SourceSyncOperation{Barrier};
    if (!isWaitIntrinsic(name) && name != "llvm.amdgcn.wait.asyncmark") return std::nullopt;
    const auto* count = llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(0));
    if (count == nullptr) return std::nullopt;
    std::string mnemonic = name.drop_front(llvm::StringRef("llvm.amdgcn.").size()).str();
    std::ranges::replace(mnemonic, '.', '_');
    return SourceSyncOperation{.kind = isWaitIntrinsic(name) ? Wait : WaitForMarks,
                               .operand = static_cast<uint32_t>(count->getLimitedValue()),
                               .mnemonic = std::move(mnemonic)};
  }

  void recordSyncOperation(const llvm::Instruction& instruction) {
    const llvm::BasicBlock& block = *instruction.getParent();
    std::optional<SourceSyncOperation> operation = describeSyncOperation(instruction);
    // A compiler may delete the instructions that lead to undefined behavior.
    if (!operation || llvm::isa<llvm::UnreachableInst>(block.getTerminator())) return;
    operation->block_name = block.getName();
    operation->is_in_entry_block = block.isEntryBlock();
    operation->line = get_line_(instruction);
    result_.sync_operations.push_back(std::move(*operation));
  }

  static llvm::StringRef getCalleeName(const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    return call != nullptr && call->getCalledFunction() != nullptr
               ? call->getCalledFunction()->getName()
               : "";
  }

  void recordPointer(const llvm::Value* value) {
    if (value->getType()->isPointerTy() && value->hasName())
      result_.pointers[value->getName()] = address_reader_.readAddress(value);
  }

  SourceAccess& addAccess(const llvm::Instruction& instruction, AccessKind access_kind,
                          const llvm::Value* pointer, uint64_t size,
                          const FenceCounts& fence_counts) {
    SourceAccess access{access_kind, pointer->getType()->getPointerAddressSpace(),
                        address_reader_.readAddress(pointer), size,
                        instruction.getParent()->getName().str()};
    access.line = get_line_(instruction);
    access.fence_counts = fence_counts;
    access.block_index = block_index_;
    if (!llvm::isa<llvm::CallBase>(instruction))
      access.exact_address = address_reader_.readExactAddress(pointer);
    const llvm::Value* object = llvm::getUnderlyingObject(pointer, /*MaxLookup=*/64);
    const auto* argument = llvm::dyn_cast<llvm::Argument>(object);
    const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(object);
    access.is_unshared = instruction.hasMetadata(llvm::LLVMContext::MD_invariant_load) ||
                         (variable != nullptr && variable->isConstant()) ||
                         (argument != nullptr && argument->onlyReadsMemory()) ||
                         (access.address.is_identified && variable == nullptr);
    for (auto [metadata_kind, list] : {std::pair(llvm::LLVMContext::MD_alias_scope, &access.scopes),
                                       std::pair(llvm::LLVMContext::MD_noalias, &access.noalias)}) {
      if (const llvm::MDNode* node = instruction.getMetadata(metadata_kind)) {
        for (const llvm::MDOperand& scope : node->operands()) list->push_back(scope.get());
      }
    }
    return result_.accesses.emplace_back(std::move(access));
  }

  // The arguments of each DMA intrinsic start with a source, an LDS pointer and a size, and end
  // with an offset and a cache policy.
  void addDma(const llvm::CallBase& call, const FenceCounts& fence_counts) {
    const auto get_constant_argument = [&](unsigned i) -> int64_t {
      const auto* value = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(i));
      return value != nullptr ? static_cast<int32_t>(value->getLimitedValue()) : 0;
    };
    if (call.arg_size() < 5 || !call.getArgOperand(1)->getType()->isPointerTy()) return;
    // The stride between lanes is a multiple of the word size.
    const int64_t size = get_constant_argument(2);
    SourceAccess& access = addAccess(call, AccessKind::Dma, call.getArgOperand(1),
                                     size == 12 ? 16 : std::max<int64_t>(size, 4), fence_counts);
    for (int64_t& offset : access.address.lane_offsets)
      offset += get_constant_argument(call.arg_size() - 2);

    access.async = getCalleeName(call).contains("async");
  }

  void visitInstruction(const llvm::Instruction& instruction, const FenceCounts& fence_counts) {
    recordPointer(&instruction);
    const auto get_store_size = [&](const llvm::Value* value) {
      return function_.getDataLayout().getTypeStoreSize(value->getType()).getKnownMinValue();
    };
    if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
      addAccess(instruction, AccessKind::Load, load->getPointerOperand(), get_store_size(load),
                fence_counts);
    } else if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
      addAccess(instruction, AccessKind::Store, store->getPointerOperand(),
                get_store_size(store->getValueOperand()), fence_counts);
    } else if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction)) {
      // An atomic that is expanded to a loop starts with a plain load.
      for (const AccessKind kind : {AccessKind::Load, AccessKind::Store})
        addAccess(instruction, kind, instruction.getOperand(0),
                  get_store_size(instruction.getOperand(1)), fence_counts);
    } else if (const auto* fence = llvm::dyn_cast<llvm::FenceInst>(&instruction)) {
      SourceFence& source_fence = result_.fences.emplace_back(describeFence(*fence));
      source_fence.block_name = instruction.getParent()->getName();
      source_fence.line = get_line_(instruction);
    } else if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
      visitCall(*call, fence_counts);
    }
  }

  void visitCall(const llvm::CallBase& call, const FenceCounts& fence_counts) {
    const llvm::StringRef name = getCalleeName(call);
    if (!name.starts_with("llvm.")) {
      result_.calls_definitions |= !name.empty() && !call.getCalledFunction()->isDeclaration();
    } else if (name.contains(".lds") && name.contains(".load.") &&
               !name.contains("async.to.lds.b") && !name.contains("tensor")) {
      addDma(call, fence_counts);
    } else if (call.mayReadOrWriteMemory()) {
      // For memcpy, a transposing load and the like, the order is known but the byte range is not.
      for (const llvm::Value* argument : call.args()) {
        if (!argument->getType()->isPointerTy()) continue;
        for (const AccessKind kind : {AccessKind::Load, AccessKind::Store}) {
          if (kind == AccessKind::Load || !call.onlyReadsMemory())
            addAccess(call, kind, argument, name.starts_with("llvm.mem") ? 0 : 1, fence_counts);
        }
      }
    }
  }

  const llvm::Function& function_;
  const Source& source_;
  llvm::function_ref<uint32_t(const llvm::Instruction&)> get_line_;
  AddressReader address_reader_;
  uint32_t block_index_ = 0;
  SourceFunction result_;
};

// A violation is certain only if it occurs for every workgroup size that `kernel` allows.
void addProtocols(const llvm::Function& kernel, const Family& family, unsigned wave_size,
                  LineLookup get_line, SourceFunction& source_function) {
  constexpr unsigned kMaxWaveCount = 8;
  unsigned min_size = 1;
  unsigned max_size = source_function.max_workgroup_size;
  kernel.getFnAttribute("amdgpu-flat-work-group-size")
      .getValueAsString()
      .split(',')
      .first.trim()
      .getAsInteger(10, min_size);
  if (const llvm::MDNode* size = kernel.getMetadata("reqd_work_group_size");
      size != nullptr && size->getNumOperands() == 3) {
    const auto* x = llvm::mdconst::dyn_extract<llvm::ConstantInt>(size->getOperand(0));
    if (x != nullptr && x->getLimitedValue() >= min_size)
      min_size = max_size = x->getLimitedValue(1024);
  }
  // A member count implies the intended number of waves.
  const auto exceeds_wave_limit = [&](const WaveOperation& operation) {
    return operation.event.member_count > kMaxWaveCount;
  };
  if (min_size != max_size && llvm::any_of(*source_function.barriers, exceeds_wave_limit)) return;
  for (unsigned wave_count = std::max(2U, (min_size + wave_size - 1) / wave_size);
       (wave_count - 1) * wave_size < max_size; ++wave_count) {
    std::optional<WaveTraces> traces = runWaves(kernel, family, {wave_count, wave_size}, get_line);
    if (!traces) return source_function.protocols.clear();
    source_function.protocols.push_back(std::move(traces->protocol));
    if (wave_count >= kMaxWaveCount) break;
  }
}

}  // namespace

bool areScopesDisjoint(const SourceAccess& a, const SourceAccess& b) {
  const auto excludes_scope = [](const SourceAccess& first, const SourceAccess& second) {
    return llvm::any_of(
        first.scopes, [&](const void* scope) { return llvm::is_contained(second.noalias, scope); });
  };
  return excludes_scope(a, b) || excludes_scope(b, a);
}

void FenceCounts::widenBounds(const FenceCounts& other) {
  for (size_t i = 0; i < kFenceKindCount; ++i) {
    min_counts[i] = std::min(min_counts[i], other.min_counts[i]);
    max_counts[i] = std::max(max_counts[i], other.max_counts[i]);
  }
}

std::vector<std::optional<FenceCounts>> computeFenceCounts(
    const std::vector<std::vector<uint32_t>>& successors,
    llvm::function_ref<void(uint32_t, FenceCounts&)> transfer) {
  Function graph;
  for (const std::vector<uint32_t>& block_successors : successors)
    graph.blocks.push_back({.successors = block_successors});
  std::vector<std::optional<FenceCounts>> entry_counts(successors.size());
  std::vector<bool> visited(successors.size());
  // In reverse postorder, an edge to a visited block is a back edge.
  for (Worklist worklist(graph); !worklist.empty();) {
    const uint32_t block_index = worklist.popBlock();
    visited[block_index] = true;
    if (!entry_counts[block_index]) entry_counts[block_index].emplace();
    FenceCounts fence_counts = *entry_counts[block_index];
    transfer(block_index, fence_counts);
    for (const uint32_t next : successors[block_index]) {
      if (visited[next]) continue;
      if (!entry_counts[next]) entry_counts[next] = fence_counts;
      entry_counts[next]->widenBounds(fence_counts);
      worklist.pushBlock(next);
    }
  }
  return entry_counts;
}

Source describeSource(const llvm::Module& module, const Target& target, const std::string& features,
                      llvm::function_ref<uint32_t(const llvm::Instruction&)> get_line,
                      bool describes_barriers) {
  Source source{.triple = module.getTargetTriple().str()};
  llvm::SmallVector<llvm::StringRef> scopes;
  module.getContext().getSyncScopeNames(scopes);
  source.scopes.assign(scopes.begin(), scopes.end());
  for (const llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    if (source.mcpu.empty()) source.mcpu = function.getFnAttribute("target-cpu").getValueAsString();
    SourceFunction& source_function = source.functions[function.getName()] =
        FunctionReader(function, source, get_line).readFunction();
    if (describes_barriers)
      source_function.barriers = collectBarrierEvents(function, *target.family, get_line);
    if (!source_function.callable && target.hasFeature(kSplitBarrier) && source_function.barriers &&
        !source_function.barriers->empty()) {
      addProtocols(
          function, *target.family,
          computeModes(target, FeatureSet{source_function.features, features}).wave32 ? 32 : 64,
          get_line, source_function);
    }
  }
  return source;
}

}  // namespace waitfuzz
