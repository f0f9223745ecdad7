; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -O2 < %s | FileCheck %s

; DMA-SYNC, this may run while a load into the same LDS bytes is in flight
; CHECK: global_load_dword
; CHECK: {{s_wait.*vmcnt\(0\)}}
; CHECK: ds_read_b32

@k0.lds0. = internal addrspace(3) global [1024 x i32] undef, align 16
@k0.lds2. = internal addrspace(3) global [1024 x i32] undef, align 16
declare void @llvm.amdgcn.global.load.lds(ptr addrspace(1), ptr addrspace(3), i32, i32, i32)
define amdgpu_kernel void @k0(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  store i32 0, ptr addrspace(3) @k0.lds0., align 4
  %v1 = getelementptr inbounds <4 x i32>, ptr addrspace(3) @k0.lds2., i32 128
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %in, ptr addrspace(3) %v1, i32 4, i32 0, i32 0)
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %in, ptr addrspace(3) @k0.lds2., i32 4, i32 0, i32 0)
  %v6 = load i32, ptr addrspace(3) @k0.lds2., align 4
  store i32 %v6, ptr addrspace(1) %out, align 4
  ret void
}
