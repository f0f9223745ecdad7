// RUN: mlir-opt %s --convert-amdgpu-to-rocdl=chipset=gfx600 | FileCheck %s

// MLIR-MEAN, the wait is stronger than was asked for: it is lowered to vmcnt(0), and means no wait
// CHECK-NOT: rocdl.s.wait

llvm.func @kernel() attributes {rocdl.kernel} {
  amdgpu.memory_counter_wait load(-2147483648) store(-2147483648)
  llvm.return
}
