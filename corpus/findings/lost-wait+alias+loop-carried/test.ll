; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -O2 < %s | FileCheck %s

; DMA-SYNC, this may run while a load into the same LDS bytes is in flight
; CHECK: s_cmp_eq_u32
; CHECK: s_cselect_b64
; CHECK: v_cndmask_b32_e64
; CHECK: v_mov_b32_e32
; CHECK: v_cmp_ne_u32_e64
; CHECK: s_mov_b32
; CHECK: {{s_wait.*vmcnt\(0\)}}
; CHECK: ds_read_b32
; CHECK: global_load_dword
; CHECK: s_and_b64
; CHECK: s_cbranch_vccnz
; CHECK: global_store_dword
; CHECK: s_setpc_b64

define void @k0(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 inreg %n, ptr addrspace(3) inreg noalias %lds0.) {
entry:
  br label %loop0
loop0:
  %v2 = load i32, ptr addrspace(3) %lds0., align 4, !alias.scope !0, !noalias !3
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %in, ptr addrspace(3) %lds0., i32 4, i32 0, i32 0), !alias.scope !0, !noalias !3
  %v6 = icmp ult i32 0, %n
  br i1 %v6, label %loop0, label %loop0.exit
loop0.exit:
  store i32 %v2, ptr addrspace(1) %out, align 4
  ret void
}
declare void @llvm.amdgcn.global.load.lds(ptr addrspace(1), ptr addrspace(3), i32, i32, i32)
!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
!3 = !{}
