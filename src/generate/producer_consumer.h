// Generates barrier protocols in which waves have different roles. Each is self-contained and valid
// by construction: all waves enter it together, and leave it together.
#pragma once

#include "src/generate/kernel_writer.h"

namespace waitfuzz {

// The number of waves per workgroup that the protocols assume.
inline constexpr unsigned kProtocolWaveCount = 4;
// The maximum number of control-flow constructs that one protocol opens.
inline constexpr unsigned kMaxProtocolConstructs = 7;

// Two waves produce LDS data for the other two. They synchronize on a named barrier if
// `use_named_barrier`, and otherwise on the workgroup barrier.
void addProducerConsumer(KernelWriter& writer, Input::Record record, bool use_named_barrier);

// BAR-CLUSTER
void addClusterBarrier(KernelWriter& writer, Input::Record record);

}  // namespace waitfuzz
