#include "src/toolchain/scoped_flags.h"

namespace waitfuzz {

ScopedFlags::~ScopedFlags() {
  for (llvm::cl::Option* option : options_) option->reset();
}

llvm::Error ScopedFlags::applyFlags(llvm::ArrayRef<std::string> flags) {
  for (const llvm::StringRef flag : flags) {
    const auto [name, value] = flag.ltrim('-').split('=');
    llvm::cl::Option* option = llvm::cl::getRegisteredOptions().lookup(name);
    if (option == nullptr) {
      return llvm::createStringError("the linked backend has no flag " + flag +
                                     ". For a flag of llc itself, pass --compiler");
    }
    options_.push_back(option);
    if (option->addOccurrence(0, name, value))
      return llvm::createStringError("invalid value in " + flag);
  }
  return llvm::Error::success();
}

}  // namespace waitfuzz
