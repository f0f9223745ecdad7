// RUN: mlir-opt %s --convert-amdgpu-to-rocdl=chipset=gfx1250 | mlir-translate --mlir-to-llvmir | llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -O2 | FileCheck %s

// X-WAR, s0 is overwritten while an operation may still read it
// CHECK: global_load_async_to_lds_b32
// CHECK: s_wait_xcnt 0x0{{$}}
// CHECK: s_mov_b32

module {
  llvm.func @kernel(%arg0: !llvm.ptr<1>, %arg1: !llvm.ptr<1>, %arg2: !llvm.ptr<3>, %arg3: !llvm.ptr<4>, %arg4: !llvm.ptr<8>, %arg5: i32, %arg6: i32) attributes {passthrough = ["amdgpu-no-implicitarg-ptr"], rocdl.kernel} {
    rocdl.global.load.async.to.lds.b32 %arg0, %arg2, 0, 0 : !llvm.ptr<1>, !llvm.ptr<3>
    %0 = llvm.icmp "eq" %arg5, %arg6 : i32
    llvm.cond_br %0, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    rocdl.s.sleep 1
    llvm.br ^bb3
  ^bb2:  // pred: ^bb0
    rocdl.s.sleep 2
    llvm.br ^bb3
  ^bb3:  // 2 preds: ^bb1, ^bb2
    rocdl.s.sleep 3
    llvm.return
  }
}

