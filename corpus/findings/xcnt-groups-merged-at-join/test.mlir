// RUN: mlir-opt %s --convert-amdgpu-to-rocdl=chipset=gfx1250 | mlir-translate --mlir-to-llvmir | llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -O1 -global-isel | FileCheck %s

// X-WAR, v2 is overwritten while an operation may still read it
// CHECK: global_load_b32
// CHECK: {{(s_wait_xcnt 0x0|s_wait_xcnt 0x1)$}}
// CHECK: v_mov_b64_e32

module {
  llvm.func @kernel(%arg0: !llvm.ptr<1>, %arg1: !llvm.ptr<1>, %arg2: !llvm.ptr<3>, %arg3: i32, %arg4: i32) attributes {passthrough = ["amdgpu-no-implicitarg-ptr"], rocdl.kernel} {
    %0 = rocdl.workitem.id.x : i32
    %1 = llvm.mlir.constant(1 : i32) : i32
    %2 = llvm.icmp "eq" %arg3, %1 : i32
    llvm.cond_br %2, ^bb1, ^bb4
  ^bb1:  // pred: ^bb0
    rocdl.s.sleep 1
    llvm.br ^bb2(%arg4, %0 : i32, i32)
  ^bb2(%3: i32, %4: i32):  // 2 preds: ^bb1, ^bb2
    rocdl.s.sleep 2
    llvm.store %4, %arg2 : i32, !llvm.ptr<3>
    %5 = llvm.icmp "ult" %3, %arg4 : i32
    llvm.cond_br %5, ^bb2(%3, %0 : i32, i32), ^bb3(%0 : i32)
  ^bb3(%6: i32):  // pred: ^bb2
    rocdl.s.sleep 3
    %7 = llvm.load %arg0 : !llvm.ptr<1> -> i32
    llvm.store %6, %arg1 : i32, !llvm.ptr<1>
    llvm.br ^bb5(%7 : i32)
  ^bb4:  // pred: ^bb0
    rocdl.s.sleep 4
    llvm.br ^bb5(%0 : i32)
  ^bb5(%8: i32):  // 2 preds: ^bb3, ^bb4
    rocdl.s.sleep 5
    %9 = llvm.getelementptr %arg0[%0, 2] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i32>
    %10 = llvm.getelementptr %arg2[%0, 0] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, !llvm.array<16 x i32>
    rocdl.global.load.async.to.lds.b32 %9, %10, 0, 0 : !llvm.ptr<1>, !llvm.ptr<3>
    llvm.store %8, %arg1 : i32, !llvm.ptr<1>
    llvm.return
  }
}

