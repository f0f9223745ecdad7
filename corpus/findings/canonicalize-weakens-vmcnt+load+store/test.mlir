// RUN: mlir-opt %s --canonicalize --convert-amdgpu-to-rocdl=chipset=gfx600 | FileCheck %s

// MLIR-MEAN, these waits are lowered to vmcnt(0), but after --canonicalize to vmcnt(1)
// CHECK-DAG: rocdl.s.waitcnt 3952{{$}}

module {
  llvm.func @kernel() attributes {passthrough = ["amdgpu-no-implicitarg-ptr"], rocdl.kernel} {
    amdgpu.memory_counter_wait store(0)
    amdgpu.memory_counter_wait load(1)
    llvm.return
  }
}

