; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -O2 -amdgpu-s-branch-bits=5 < %s | FileCheck %s

; HAZ-WAW, s0 is overwritten before the operation that writes it has retired
; CHECK: s_load_dwordx2
; CHECK: {{s_wait.*lgkmcnt\(0\)}}
; CHECK: s_getpc_b64

define amdgpu_kernel void @far(ptr addrspace(4) %tab, ptr addrspace(1) %o, i32 %sel) {
entry:
  %w = load volatile i64, ptr addrspace(4) %tab, align 4
  %c = icmp eq i32 %sel, 0
  br i1 %c, label %use, label %skip
use:
  call void asm sideeffect "v_nop_e64\0Av_nop_e64\0Av_nop_e64\0Av_nop_e64\0Av_nop_e64\0Av_nop_e64\0Av_nop_e64\0Av_nop_e64\0Av_nop_e64\0Av_nop_e64", ""()
  br label %skip
skip:
  store volatile i32 0, ptr addrspace(1) %o, align 4
  ret void
}
