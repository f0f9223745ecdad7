// RUN: mlir-opt %s --convert-amdgpu-to-rocdl=chipset=gfx1100 | FileCheck %s

// MLIR-MEAN, the wait is weaker than was asked for: it is lowered to vmcnt(1), and means vmcnt(0) vscnt(1)
// CHECK-DAG: rocdl.s.waitcnt 1015{{$}}
// CHECK-DAG: {{vscnt|storecnt}}

llvm.func @kernel() attributes {rocdl.kernel} {
  amdgpu.memory_counter_wait load(0) store(1)
  llvm.return
}
