; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 -O2 < %s | FileCheck %s

; MM-SYSSTORE, this may run while an earlier access is in flight
; CHECK: s_load_b96
; CHECK: v_mov_b32_e32
; CHECK: s_cmp_eq_u32
; CHECK: s_cselect_b32
; CHECK: v_cndmask_b32_e64
; CHECK: v_cmp_ne_u32_e64
; CHECK: s_and_b32
; CHECK: {{(s_wait_storecnt 0x0|s_wait_storecnt_dscnt 0x0|s_wait_storecnt_dscnt 0x3f)$}}
; CHECK: global_store_b32
; CHECK: global_store_b32
; CHECK: s_cbranch_vccnz
; CHECK: s_endpgm

define amdgpu_kernel void @k0(ptr addrspace(1) %in, i32 %n) {
entry:
  br label %loop0
loop0:
  store volatile i32 0, ptr addrspace(1) %in, align 4
  store i32 0, ptr addrspace(1) %in, align 4
  %v4 = icmp ult i32 0, %n
  br i1 %v4, label %loop0, label %loop0.exit
loop0.exit:
  ret void
}
