// RUN: mlir-opt %s --convert-amdgpu-to-rocdl=chipset=gfx1250 | mlir-translate --mlir-to-llvmir | llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -O2 -global-isel | FileCheck %s

// GEN-CRASH, the compiler crashes: LLVM ERROR: cannot select: G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@llvm.amdgcn.global.load.async.to.lds.b32), %12:vgpr(p1), %11:sgpr(p3), 0, 0 :: (load store (s32) on %ir..load2, align 1, addrspace 3) (in function: kernel)
// CHECK: {{s_endpgm|s_set_?pc|S_ENDPGM|RETURN|_return}}

module {
  llvm.func @kernel(%arg0: !llvm.ptr<1>, %arg1: !llvm.ptr<3>) attributes {passthrough = ["amdgpu-no-implicitarg-ptr"], rocdl.kernel} {
    rocdl.global.load.async.to.lds.b32 %arg0, %arg1, 0, 0 : !llvm.ptr<1>, !llvm.ptr<3>
    llvm.return
  }
}

