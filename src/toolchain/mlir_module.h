// An MLIR module, and the operations of the linked MLIR on it. All live modules share one context.
//
// MLIR's headers are slow to compile, so this header does not include them.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include "oracles/target.h"
#include "oracles/wait_request.h"
#include "src/lift/mlir_ops.h"

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace waitfuzz {

enum class MlirStep : uint8_t { Reprint, Canonicalize, Lower };

// Returns the mlir-opt flag for `step`. Empty for MlirStep::Reprint.
std::string getMlirOptFlag(MlirStep step, const Target& target);

// The same as MlirModule::translateToLlvmIr(), for an operation of any context. On failure it
// returns null, and the context's handler gets the diagnostic.
std::unique_ptr<llvm::Module> translateToLlvmIr(mlir::Operation* module,
                                                llvm::LLVMContext& context);

class MlirModule {
 public:
  // Fails with the parser's or the verifier's diagnostics.
  static llvm::Expected<MlirModule> parseText(llvm::StringRef text);
  // Builds the module that parsing toMlir(requests) would give, without generating the text.
  static MlirModule buildFromRequests(std::span<const WaitRequest> requests);

  // Each symbol of `parts[N]` gets the suffix "_N".
  static MlirModule joinModules(std::vector<MlirModule> parts);

  MlirModule cloneModule() const;
  std::string printText(bool with_locations = false) const;
  std::vector<SourceOp> liftOps() const { return liftMlir(op_.get()); }

  llvm::Error runStep(MlirStep step, const Target& target);
  mlir::Operation* getOperation() { return op_.get(); }
  // As mlir-translate does, and with named values. The module must be lowered.
  llvm::Expected<std::unique_ptr<llvm::Module>> translateToLlvmIr(llvm::LLVMContext& context) const;

 private:
  struct Deleter {
    void operator()(mlir::Operation* op) const;
  };

  explicit MlirModule(mlir::Operation* op);

  std::unique_ptr<mlir::Operation, Deleter> op_;
};

}  // namespace waitfuzz
