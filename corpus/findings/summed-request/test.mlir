// RUN: mlir-opt %s --convert-amdgpu-to-rocdl=chipset=gfx600 | FileCheck %s

// MLIR-MEAN, the sum of load and store bounds neither of them: it is lowered to vmcnt(1), and means vmcnt(0)
// CHECK-DAG: rocdl.s.waitcnt 3952{{$}}

llvm.func @kernel() attributes {rocdl.kernel} {
  amdgpu.memory_counter_wait load(0) store(1)
  llvm.return
}
