#include "src/toolchain/tools.h"

#include <cstdlib>
#include <memory>

#include "src/toolchain/external_toolchain.h"

namespace waitfuzz {
namespace {

constexpr const char* kCompilerVariable = "WAITFUZZ_COMPILER";
constexpr const char* kBaselineVariable = "WAITFUZZ_BASELINE_COMPILER";
constexpr const char* kMlirOptVariable = "WAITFUZZ_MLIR_OPT";

struct ToolSelection {
  Tools tools;
  std::unique_ptr<Toolchain> tested;
  std::unique_ptr<Toolchain> stock;
  std::unique_ptr<Toolchain> baseline;

  explicit ToolSelection(Tools selected = {}) : tools(std::move(selected)) {
    const std::string mlir_opt =
        tools.mlir_opt.empty() ? getStockToolPath("mlir-opt") : tools.mlir_opt;
    if (tools.compiler || !tools.mlir_opt.empty())
      tested = makeExternalToolchain({tools.compiler, tools.mlir_opt});
    stock = makeExternalToolchain({tools.compiler.value_or(Compiler::getStockCompiler()), mlir_opt,
                                   getStockToolPath("llvm-mc")});
    if (tools.baseline) baseline = makeExternalToolchain({tools.baseline, tools.mlir_opt});
  }
};

ToolSelection& getToolSelection() {
  static ToolSelection instance;
  return instance;
}

}  // namespace

llvm::Expected<Tools> Tools::fromPaths(const std::string& compiler, const std::string& baseline,
                                       const std::string& mlir_opt) {
  Tools tools;
  for (auto [path, destination] :
       {std::pair(&compiler, &tools.compiler), std::pair(&baseline, &tools.baseline)}) {
    if (path->empty()) continue;
    if (llvm::Error error = Compiler::fromPath(*path).moveInto(*destination)) return error;
  }
  if (!mlir_opt.empty()) {
    if (llvm::Error error = findExecutable(mlir_opt).moveInto(tools.mlir_opt)) return error;
  }
  return tools;
}

int Tools::getRelease() const { return compiler ? compiler->getRelease() : kLinkedRelease; }

void selectTools(Tools tools) {
  setenv(kCompilerVariable, tools.compiler ? tools.compiler->getPath().c_str() : "",
         /*overwrite=*/1);
  setenv(kBaselineVariable, tools.baseline ? tools.baseline->getPath().c_str() : "",
         /*overwrite=*/1);
  setenv(kMlirOptVariable, tools.mlir_opt.c_str(), /*overwrite=*/1);
  getToolSelection() = ToolSelection(std::move(tools));
}

llvm::Error selectToolsFromEnvironment() {
  const auto read_variable = [](const char* name) {
    return llvm::StringRef(std::getenv(name)).str();
  };
  llvm::Expected<Tools> tools =
      Tools::fromPaths(read_variable(kCompilerVariable), read_variable(kBaselineVariable),
                       read_variable(kMlirOptVariable));
  if (!tools) return tools.takeError();
  selectTools(std::move(*tools));
  return llvm::Error::success();
}

const Tools& getSelectedTools() { return getToolSelection().tools; }
Toolchain& getTestedToolchain() {
  return getToolSelection().tested ? *getToolSelection().tested : getLinkedToolchain();
}
Toolchain& getStockToolchain() { return *getToolSelection().stock; }
Toolchain* getBaselineToolchain() { return getToolSelection().baseline.get(); }

}  // namespace waitfuzz
