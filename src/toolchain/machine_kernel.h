// Machine functions, with the pass manager that runs si-insert-waitcnts on them.
#pragma once

#include <memory>
#include <string>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include "oracles/function.h"
#include "src/program/machine_program.h"

namespace llvm {
class MachineFunction;
}  // namespace llvm

namespace waitfuzz {

class MachineKernel {
 public:
  // Builds the function in memory, without MIR text. A kernel is reused for the same compile
  // options after its last reference is released.
  static std::shared_ptr<MachineKernel> buildKernel(const MachineProgram& program);
  // Fails unless `mir` contains functions that pass the machine verifier.
  static llvm::Expected<std::shared_ptr<MachineKernel>> parseMir(llvm::StringRef mir,
                                                                 const CompileOptions& options);

  explicit MachineKernel(const CompileOptions& options);
  ~MachineKernel();
  MachineKernel(const MachineKernel&) = delete;
  MachineKernel& operator=(const MachineKernel&) = delete;

  const CompileOptions& getOptions() const;
  size_t size() const;
  // Selects the function for getMachineFunction(), runMachineVerifier() and liftFunction().
  MachineKernel& selectFunction(size_t index);
  llvm::MachineFunction& getMachineFunction() const;

  llvm::StringRef getFunctionName() const;
  bool expandsWaits() const;

  void insertWaits();
  // Returns the errors of the machine verifier, or an empty string.
  std::string runMachineVerifier() const;
  // Returns a MIR file that llc can parse.
  std::string printMir() const;
  Function liftFunction() const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace waitfuzz
