// RUN: mlir-opt %s --convert-amdgpu-to-rocdl=chipset=gfx1250 | FileCheck %s

// MLIR-MEAN, the wait is stronger than was asked for: it is lowered to tensorcnt(32), and means no wait
// CHECK-NOT: rocdl.s.wait

llvm.func @kernel() attributes {rocdl.kernel} {
  amdgpu.memory_counter_wait tensor(96)
  llvm.return
}
