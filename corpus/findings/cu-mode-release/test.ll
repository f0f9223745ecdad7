; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -mattr=+cumode -O2 < %s | FileCheck %s

; MM-10-WG, this may run while an access from before a release is in flight
; CHECK: global_store_dword
; CHECK: s_waitcnt_vscnt null, 0x0{{$}}
; CHECK: ds_write_b32

define amdgpu_kernel void @pass_on(ptr addrspace(1) %data, ptr addrspace(3) %flag) {
  store i32 12, ptr addrspace(1) %data
  store atomic i32 1, ptr addrspace(3) %flag syncscope("workgroup") release, align 4
  ret void
}
