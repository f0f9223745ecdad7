; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 -O2 < %s | FileCheck %s

; DMA-WAR, this may run while an access to the same LDS bytes from before a fence is in flight
; CHECK: ds_write_b32
; CHECK: {{s_wait.*lgkmcnt\(0\)}}
; CHECK: global_load_dword

@k0.lds0. = internal addrspace(3) global [1024 x i32] undef, align 16
declare void @llvm.amdgcn.global.load.lds(ptr addrspace(1), ptr addrspace(3), i32, i32, i32)
define amdgpu_kernel void @k0(ptr addrspace(1) %in, i32 %n) {
entry:
  %v0 = add i32 0, 192
  %v1 = getelementptr inbounds <4 x i32>, ptr addrspace(3) @k0.lds0., i32 %v0
  store i32 %n, ptr addrspace(3) %v1, align 4
  fence syncscope("workgroup") release, !mmra !0
  %v2 = getelementptr inbounds <4 x i32>, ptr addrspace(3) @k0.lds0., i32 192
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %in, ptr addrspace(3) %v2, i32 4, i32 0, i32 0)
  ret void
}
!0 = !{!"amdgpu-synchronize-as", !"global"}
