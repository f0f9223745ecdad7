// RUN: mlir-opt %s --convert-amdgpu-to-rocdl=chipset=gfx600 | mlir-translate --mlir-to-llvmir | llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx600 -O2 | FileCheck %s

// MM-LDSBAR, lgkmcnt(0) does not hold before this instruction
// CHECK: s_load_dwordx2
// CHECK: s_mov_b32
// CHECK: s_cmp_eq_u32
// CHECK: v_mov_b32_e32
// CHECK: v_mov_b32_e32
// CHECK: s_cselect_b64
// CHECK: v_cndmask_b32_e64
// CHECK: v_cmp_ne_u32_e64
// CHECK: s_and_b64
// CHECK: s_sleep
// CHECK: {{s_wait.*lgkmcnt\(0\)}}
// CHECK: s_barrier
// CHECK: ds_write_b32
// CHECK: s_cbranch_vccnz
// CHECK: s_sleep
// CHECK: s_endpgm

module {
  llvm.func @kernel(%arg0: !llvm.ptr<3>, %arg1: i32) attributes {passthrough = ["amdgpu-no-implicitarg-ptr"], rocdl.kernel} {
    %0 = llvm.mlir.constant(0 : i32) : i32
    llvm.br ^bb1(%0, %arg1 : i32, i32)
  ^bb1(%1: i32, %2: i32):  // 2 preds: ^bb0, ^bb1
    rocdl.s.sleep 1
    amdgpu.lds_barrier
    llvm.store %2, %arg0 : i32, !llvm.ptr<3>
    %3 = llvm.icmp "ult" %1, %arg1 : i32
    llvm.cond_br %3, ^bb1(%1, %arg1 : i32, i32), ^bb2
  ^bb2:  // pred: ^bb1
    rocdl.s.sleep 2
    llvm.return
  }
}

