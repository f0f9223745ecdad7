; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx600 -O2 < %s | FileCheck %s

; HAZ-SMEM-ST, this may run while a scalar load of the same bytes is in flight
; CHECK: s_load_dwordx4
; CHECK: s_mov_b32
; CHECK: v_lshlrev_b32_e32
; CHECK: v_mov_b32_e32
; CHECK: s_mov_b32
; CHECK: s_load_dword
; CHECK: s_mov_b32
; CHECK: s_mov_b32
; CHECK: s_mov_b32
; CHECK: s_mov_b32
; CHECK: {{s_wait.*lgkmcnt\(0\)}}
; CHECK: buffer_store_dword
; CHECK: v_mov_b32_e32
; CHECK: buffer_store_dword
; CHECK: s_endpgm

declare i32 @llvm.amdgcn.workitem.id.x()
define amdgpu_kernel void @k0(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %v2 = load i32, ptr addrspace(1) %in, align 4
  %v3 = getelementptr inbounds <4 x i32>, ptr addrspace(1) %in, i32 %id
  store i32 0, ptr addrspace(1) %v3, align 4
  store i32 %v2, ptr addrspace(1) %out, align 4
  ret void
}
