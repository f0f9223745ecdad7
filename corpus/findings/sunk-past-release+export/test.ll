; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803 -O2 < %s | FileCheck %s

; MM-9-WG, this access was moved down past a release fence
; CHECK: s_load_dwordx2
; CHECK: flat_atomic_add
; CHECK: s_load_dwordx2
; CHECK-NOT: s_load_dword
; CHECK: flat_store_dword

declare void @llvm.amdgcn.exp.i32(i32, i32, i32, i32, i32, i32, i1, i1)
define amdgpu_kernel void @k0(ptr addrspace(1) %in, i32 %n, ptr %flat) {
entry:
  store i32 0, ptr addrspace(1) %in, align 4
  call void @llvm.amdgcn.exp.i32(i32 0, i32 15, i32 0, i32 0, i32 0, i32 0, i1 false, i1 false)
  call void @llvm.amdgcn.exp.i32(i32 0, i32 15, i32 %n, i32 %n, i32 %n, i32 %n, i1 false, i1 false)
  %v2 = atomicrmw add ptr %flat, i32 0 syncscope("workgroup") release, align 4
  fence syncscope("workgroup") release
  ret void
}
