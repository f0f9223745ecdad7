; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 -O2 < %s | FileCheck %s

; MM-SYSSTORE, this may run while an earlier access is in flight
; CHECK: global_store_b32
; CHECK: {{(s_wait_storecnt 0x0|s_wait_storecnt_dscnt 0x0|s_wait_storecnt_dscnt 0x3f)$}}
; CHECK: global_store_b32

define amdgpu_kernel void @mmio(ptr addrspace(1) %a, ptr addrspace(1) %dev) {
  store i32 6, ptr addrspace(1) %a
  store volatile i32 1, ptr addrspace(1) %dev
  ret void
}
