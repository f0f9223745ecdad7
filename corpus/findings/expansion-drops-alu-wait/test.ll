; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -O2 -amdgpu-expert-scheduling-mode < %s | FileCheck %s

; XP-VAVDST, v0 is read before the operation that writes it has retired
; CHECK: v_mov_b32_e32
; CHECK: {{s_wait.*va_vdst\(0\)}}
; CHECK: global_store_b32

define amdgpu_kernel void @k0(ptr addrspace(1) %out) #0 {
entry:
  store i32 0, ptr addrspace(1) %out, align 4
  ret void
}
attributes #0 = { "amdgpu-expand-waitcnt-profiling"="true" }
