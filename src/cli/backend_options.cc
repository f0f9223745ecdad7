#include "src/cli/backend_options.h"

#include "src/program/source_reader.h"

namespace waitfuzz {

BackendOptions::BackendOptions(Subcommand& command)
    : mcpu_(command, "The GPU, if the file specifies none"),
      triple_("mtriple", cl::sub(command), cl::value_desc("triple"),
              cl::desc("The target triple (the file's, or amdgcn-amd-amdhsa)")),
      mattr_(command) {}

llvm::Expected<CompileOptions> BackendOptions::parseArguments(llvm::ArrayRef<std::string> arguments,
                                                              std::vector<std::string>& paths) {
  std::vector<std::string> flags;
  for (const std::string& argument : arguments) {
    if (argument.size() > 1 && argument.starts_with("-")) {
      flags.push_back(argument);
    } else if (!paths.empty() && !flags.empty() && flags.back().find('=') == std::string::npos) {
      flags.back() += "=" + argument;
    } else {
      paths.push_back(argument);
    }
  }
  CompileOptions options{.triple = triple_};
  for (const std::string& flag : flags) {
    if (llvm::Error error = addFlag(flag, options)) return error;
  }
  if (llvm::Error error = mcpu_.findSelectedTarget().moveInto(options.target)) return error;
  if (llvm::Error error = mattr_.parseFeatures(mcpu_).moveInto(options.features)) return error;
  return options;
}

// Handles the flags of the llc driver that appear in the RUN lines of LLVM's tests.
llvm::Error BackendOptions::addFlag(llvm::StringRef flag, CompileOptions& options) {
  const auto [name, value] = flag.ltrim('-').split('=');
  if (name == "mcpu") {
    mcpu_.addOccurrence(0, name, value);
  } else if (name == "mattr") {
    mattr_.setValue(mattr_.getValue() + "," + value.str());
  } else if (name == "mtriple" || name == "march") {
    options.triple = value;
  } else if (name == "global-isel") {
    options.global_isel = value != "0" && value != "false";
  } else if (name.starts_with("O") && name.size() <= 2) {
    if ((name.size() == 2 ? name.drop_front() : value).getAsInteger(10, options.opt_level) ||
        options.opt_level > 3) {
      return llvm::createStringError(flag + " is not an optimization level from -O0 to -O3");
    }
  } else if (name == "run-pass") {
    options.flags.push_back(kRunPassFlag + value.str());
  } else if (llvm::is_contained({"o", "filetype", "stop-before", "stop-after", "passes"}, name)) {
    return llvm::createStringError(flag + " would prevent checking the final assembly");
  } else if (name != "asm-verbose") {  // Snapshot mapping needs the comments.
    options.flags.push_back(flag.str());
  }
  return llvm::Error::success();
}

}  // namespace waitfuzz
