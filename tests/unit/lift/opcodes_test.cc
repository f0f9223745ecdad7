#include "src/lift/opcodes.h"

#include <set>

#include <gmock/gmock.h>

#include "llvm/CodeGen/TargetOpcodes.h"

#include "src/lift/mc.h"
#include "tests/helpers.h"

namespace waitfuzz {
namespace {

// LLVM's table holds the real opcodes of all targets together.
template <typename Visit>
void forEachRealOpcode(Visit visit) {
  for (unsigned opcode = llvm::TargetOpcode::GENERIC_OP_END + 1;
       opcode < getMcTables().instructions->getNumOpcodes(); ++opcode) {
    const llvm::MCInstrDesc& description = getMcTables().instructions->get(opcode);
    if (!description.isPseudo())
      visit(getMcTables().instructions->getName(opcode), description, getOpcodeInfo(opcode));
  }
}

TEST(Opcodes, AreAllClassifiedExceptGcnForkAndJoin) {
  std::set<std::string> unknown_opcodes;
  size_t opcode_count = 0;
  forEachRealOpcode([&](llvm::StringRef name, const llvm::MCInstrDesc&, const OpcodeInfo& info) {
    ++opcode_count;
    if (!info.has_rule && !name.contains("_FORK") && !name.starts_with("S_CBRANCH_JOIN"))
      unknown_opcodes.insert(name.str());
  });
  EXPECT_THAT(unknown_opcodes, testing::IsEmpty());
  EXPECT_GT(opcode_count, 20'000);
}

TEST(Opcodes, MemoryAccessesHaveMemoryOrExportKind) {
  forEachRealOpcode(
      [&](llvm::StringRef name, const llvm::MCInstrDesc& description, const OpcodeInfo& info) {
        // LLVM sets mayLoad or mayStore on these only to prevent reordering.
        if (info.kind == Kind::Wait || name.starts_with("S_WAKEUP") || isValu(info.kind)) return;
        if (description.mayLoad() || description.mayStore()) {
          EXPECT_TRUE(isMemory(info.kind) || isExport(info.kind)) << name.str();
        }
        const bool is_store = info.kind == Kind::VmemStore || info.kind == Kind::FlatStore;
        if (is_store || info.kind == Kind::LdsDma) {
          EXPECT_EQ(description.getNumDefs(), 0) << name.str();
        }
      });
}

TEST(Opcodes, BranchAndCallKindsMatchLlvm) {
  forEachRealOpcode(
      [&](llvm::StringRef name, const llvm::MCInstrDesc& description, const OpcodeInfo& info) {
        EXPECT_EQ(description.isBranch(), info.kind == Kind::Branch) << name.str();
        EXPECT_EQ(description.isCall(), info.kind == Kind::Call) << name.str();
      });
}

}  // namespace
}  // namespace waitfuzz
