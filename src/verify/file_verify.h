// Compiles a user's source file, and validates the output against the hardware rules and the
// source's obligations.
#pragma once

#include <string>

#include "src/program/program.h"
#include "src/report/report.h"

namespace waitfuzz {

struct VerifyRequest {
  std::string path;  // "-" for standard input.
  // A null target or an empty triple is taken from the file.
  CompileOptions options;
  bool slack = false;
  bool strict = false;
  // If false, MIR is compiled from the first pass that -run-pass names to the end of the pipeline.
  bool runs_named_passes_only = false;
  // The file in which the caller saves the assembly that the report's lines refer to. Empty if the
  // assembly is not saved.
  std::string assembly_path;
};

// Uses the selected toolchain. A finding that the baseline compiler also has becomes a note.
Report verifyFile(const VerifyRequest& request, std::string& assembly);

// Returns the report for a compiler that printed `output` and crashed: a finding if the input is
// valid, and otherwise an error.
Report describeCrash(const VerifyRequest& request, llvm::StringRef output);

}  // namespace waitfuzz
