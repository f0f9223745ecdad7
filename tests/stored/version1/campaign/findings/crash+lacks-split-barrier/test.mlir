// RUN: mlir-opt %s --convert-amdgpu-to-rocdl=chipset=gfx600 | mlir-translate --mlir-to-llvmir | not llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx600 -O2 2>&1 | FileCheck %s

// GEN-CRASH, the compiler crashes: Segmentation fault
// CHECK: {{error|ERROR}}

module {
  llvm.func @kernel() attributes {passthrough = ["amdgpu-no-implicitarg-ptr"], rocdl.kernel} {
    rocdl.s.barrier.signal id = -1
    llvm.return
  }
}

