; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -O2 < %s | FileCheck %s

; DMA-SYNC, this may run while a load into LDS from before a release is in flight
; CHECK: global_load_dword
; CHECK: {{s_wait.*vmcnt\(0\)}}
; CHECK: global_store_dword

@k0.lds0. = internal addrspace(3) global [1024 x i32] undef, align 16
declare void @llvm.amdgcn.global.load.lds(ptr addrspace(1), ptr addrspace(3), i32, i32, i32)
define amdgpu_kernel void @k0(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %in, ptr addrspace(3) @k0.lds0., i32 4, i32 0, i32 0)
  fence syncscope("agent") release, !mmra !0
  store i32 0, ptr addrspace(1) %out, align 4
  ret void
}
!0 = !{!"amdgpu-synchronize-as", !"local"}
