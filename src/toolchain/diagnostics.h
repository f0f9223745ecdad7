// Collects the errors that LLVM reports through a context, which would otherwise end the process.
#pragma once

#include <string>

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

namespace waitfuzz {

class DiagnosticCollector {
 public:
  explicit DiagnosticCollector(llvm::LLVMContext& context) : context_(context) {
    context.setDiagnosticHandlerCallBack(
        [](const llvm::DiagnosticInfo* diagnostic, void* errors) {
          if (diagnostic->getSeverity() != llvm::DS_Error) return;
          llvm::raw_string_ostream out(*static_cast<std::string*>(errors));
          llvm::DiagnosticPrinterRawOStream printer(out);
          diagnostic->print(printer);
        },
        &errors_);
  }
  ~DiagnosticCollector() { context_.setDiagnosticHandlerCallBack(nullptr); }
  DiagnosticCollector(const DiagnosticCollector&) = delete;
  DiagnosticCollector& operator=(const DiagnosticCollector&) = delete;

  bool hasErrors() const { return !errors_.empty(); }
  llvm::Error makeError() const { return llvm::createStringError(errors_); }

 private:
  llvm::LLVMContext& context_;
  mutable std::string errors_;
};

}  // namespace waitfuzz
