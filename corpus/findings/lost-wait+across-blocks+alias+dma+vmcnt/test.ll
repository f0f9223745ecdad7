; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2 < %s | FileCheck %s

; DMA-SYNC, this may run while a load into the same LDS bytes is in flight
; CHECK: global_load_dword
; CHECK: {{s_wait.*vmcnt\(0\)}}
; CHECK: ds_read_b32

@k0.lds0. = internal addrspace(3) global [256 x i32] undef, align 16
@k0.lds5. = internal addrspace(3) global [256 x i32] undef, align 16
define amdgpu_kernel void @k0(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n) {
entry:
  %v1 = load i32, ptr addrspace(1) %in, align 4
  %v4 = icmp eq i32 %n, 0
  br i1 %v4, label %if2.then, label %if2.join
if2.then:
  store atomic i32 0, ptr addrspace(3) @k0.lds5. syncscope("workgroup") release, align 4
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %in, ptr addrspace(3) @k0.lds0., i32 4, i32 0, i32 0)
  br label %if2.join
if2.join:
  %v7 = phi i32 [ 0, %if2.then ], [ %v1, %entry ]
  %v9 = load i32, ptr addrspace(3) @k0.lds0., align 4
  %v10 = add i32 %v7, %v9
  store i32 %v10, ptr addrspace(1) %out, align 4
  ret void
}
declare void @llvm.amdgcn.global.load.lds(ptr addrspace(1), ptr addrspace(3), i32, i32, i32)
