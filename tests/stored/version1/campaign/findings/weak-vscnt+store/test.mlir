// RUN: mlir-opt %s --convert-amdgpu-to-rocdl=chipset=gfx1010 | FileCheck %s

// MLIR-MEAN, the wait is weaker than was asked for: it is lowered to vmcnt(0), and means vscnt(0)
// CHECK-DAG: {{vscnt|storecnt}}

llvm.func @kernel() attributes {rocdl.kernel} {
  amdgpu.memory_counter_wait store(0)
  llvm.return
}
