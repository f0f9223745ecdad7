#include "bench/coverage.h"

#include <set>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Object/ELFObjectFile.h"

#include "bench/blocks.h"
#include "src/fuzz_targets/fuzz_target.h"
#include "src/support/files.h"
#include "src/toolchain/compiler.h"

namespace waitfuzz {
namespace {

// Maps class names to their pass. Container code that was not inlined into a class is excluded.
constexpr std::pair<const char*, const char*> kPassByClassName[] = {
    {"SIInsertWaitcnts", "wait_pass"}, {"WaitcntBrackets", "wait_pass"},
    {"WaitcntGenerator", "wait_pass"}, {"SIMemoryLegalizer", "legalizer"},
    {"SIMemOp", "legalizer"},          {"CacheControl", "legalizer"}};

std::string getPassName(llvm::StringRef function) {
  if (!function.consume_front("(anonymous namespace)::")) return "";
  for (const auto& [name, pass] : kPassByClassName) {
    if (function.split("::").first.contains(name)) return pass;
  }
  return "";
}

// A block starts at a function entry, after a jump or return, or at a jump target. Skips padding.
void addBlocks(llvm::StringRef listing, std::map<uint64_t, Coverage::Block>& blocks) {
  struct Line {
    uint64_t address;
    Coverage::Block block;
    bool follows_jump;
  };
  std::vector<Line> lines;
  std::set<uint64_t> jump_targets;
  std::string function;
  uint64_t function_address = 0;
  bool after_jump = false;
  for (llvm::StringRef line : llvm::split(listing, '\n')) {
    uint64_t address = 0;
    line = line.ltrim();
    if (line.consumeInteger(16, address)) continue;
    if (line.consume_front(" <")) {
      function = llvm::demangle(line.drop_back(2));
      function_address = address;
      after_jump = true;
      continue;
    }
    auto [mnemonic, operands] = line.drop_front().ltrim().split('\t');
    if (after_jump && (line.contains("nop") || mnemonic == "int3")) continue;
    const std::string callee =
        mnemonic.starts_with("call")
            ? llvm::demangle(operands.split('<').second.drop_back(operands.ends_with(">") ? 1 : 0))
            : "";
    lines.push_back({address,
                     {getPassName(function), function, address - function_address, callee},
                     after_jump});
    after_jump = mnemonic.starts_with("j") || mnemonic.starts_with("ret");
    if (uint64_t target = 0; after_jump && !operands.consumeInteger(0, target))
      jump_targets.insert(target);
  }
  Coverage::Block* current_block = nullptr;
  for (const Line& line : lines) {
    if (line.follows_jump || jump_targets.contains(line.address))
      current_block = &(blocks[line.address] = line.block);
    if (current_block != nullptr && current_block->callee.empty())
      current_block->callee = line.block.callee;
  }
}

}  // namespace

llvm::Expected<Coverage> Coverage::createProbeFiles(const std::string& fuzzer_directory,
                                                    const std::string& output_directory,
                                                    bool use_as_feedback) {
  Coverage coverage;
  for (const FuzzTarget* target : getDefaultTargets()) {
    const std::string name = "/" + std::string(target->name) + "_fuzzer";
    auto binary = llvm::object::ObjectFile::createObjectFile(fuzzer_directory + name);
    if (!binary) return binary.takeError();
    std::vector<std::string> symbols;
    for (const llvm::object::SymbolRef& symbol : binary->getBinary()->symbols()) {
      const llvm::StringRef mangled = llvm::cantFail(symbol.getName());
      if (mangled.starts_with("_ZN") && mangled.contains("_GLOBAL__N_") &&
          !getPassName(llvm::demangle(mangled)).empty())
        symbols.push_back(mangled.str());
    }
    uint64_t counters_end = 0;
    for (const llvm::object::SectionRef& section : binary->getBinary()->sections()) {
      if (llvm::cantFail(section.getName()) == "__libfuzzer_extra_counters")
        counters_end = section.getAddress() + section.getSize();
    }
    llvm::Expected<std::string> listing =
        runTool({getStockToolPath("llvm-objdump"), "--no-show-raw-insn",
                 "--disassemble-symbols=" + llvm::join(symbols, ","), fuzzer_directory + name},
                "", nullptr, kUserFileTimeoutSeconds);
    if (!listing) return listing.takeError();
    std::map<uint64_t, Block> blocks;
    addBlocks(*listing, blocks);

    std::vector<ProbedBlock> probes;
    for (const auto& [address, block] : blocks) {
      probes.push_back({address, use_as_feedback ? --counters_end : 0});
      coverage.blocks_by_file_[output_directory + name].push_back(block);
    }
    if (llvm::Error error = writeFile(
            output_directory + name,
            {reinterpret_cast<const char*>(probes.data()), probes.size() * sizeof(ProbedBlock)}))
      return error;
  }
  return coverage;
}

llvm::Expected<std::vector<Coverage::Block>> Coverage::readBlocks() const {
  std::map<std::pair<std::string, uint64_t>, Block> merged_blocks;
  for (const auto& [file, blocks] : blocks_by_file_) {
    llvm::Expected<std::string> bytes = readFile(file);
    if (!bytes) return bytes.takeError();
    const auto* probe = reinterpret_cast<const ProbedBlock*>(bytes->data());
    for (const Block& block : blocks) {
      merged_blocks.try_emplace({block.function, block.offset}, block).first->second.reached |=
          probe++->reached;
    }
  }
  const auto values = llvm::make_second_range(merged_blocks);
  return std::vector(values.begin(), values.end());
}

}  // namespace waitfuzz
