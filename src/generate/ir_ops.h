// The operations of generated IR functions.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "src/generate/ir_writer.h"

namespace waitfuzz {

// The state of the function being generated. Besides the values of IrWriter it has %in, a global
// pointer; %flat; %table, a constant pointer; %buffer; %image and %sampler; and %stack, if
// `uses_stack`.
struct IrContext {
  const CompileOptions& options;
  IrModule& module;
  IrWriter& writer;

  struct Array {
    std::string pointer;
    std::string tags;  // Metadata for its accesses.
  };
  std::vector<Array> arrays;  // In LDS.
  unsigned slot_count = 1;    // Per array. A slot has 16 bytes for each of 64 lanes.
  bool uses_stack = false;
  // The byte that selected the array and the slot of the last LDS operation.
  uint8_t last_lds_selector = 0;
  // The selector bytes of the loads into LDS whose data the function reads before it returns.
  std::set<uint8_t> dma_selectors;
  // If at least 8, most accesses use one kind of address, so that they alias.
  unsigned preferred_address_kind = 0;
};

// A case can disable each group.
enum class IrGroup : uint8_t {
  Alu,
  Load,
  Store,
  Atomic,
  Fence,
  Barrier,
  Dma,
  Async,
  Wait,
  Graphics,
  Other,
  ControlFlow
};

struct IrOp {
  IrGroup group;
  void (*emit)(IrContext&, Input::Record);
  Features required_features = 0;
  Features excluded_features = 0;
  bool needs_uniform = false;
  // If not empty, the name of a construct that some LLVM releases do not support.
  const char* construct = "";
};

std::span<const IrOp> getIrOps();

// Must be called after all other operations are emitted.
void emitDmaResultLoads(IrContext& context);

}  // namespace waitfuzz
