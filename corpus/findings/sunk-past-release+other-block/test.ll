; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx600 -O2 < %s | FileCheck %s

; MM-ORDER, this access was moved down past a release
; CHECK: s_load_dword
; CHECK: s_load_dwordx4
; CHECK-NOT: s_cbranch_scc0
; CHECK: s_load_dword

define amdgpu_kernel void @k0(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n) {
entry:
  %v1 = load i32, ptr addrspace(1) %in, align 4
  fence syncscope("workgroup") release
  %v4 = icmp eq i32 %n, 0
  br i1 %v4, label %if2.then, label %if2.join
if2.then:
  br label %if2.join
if2.join:
  %v5 = phi i32 [ 0, %if2.then ], [ %v1, %entry ]
  store i32 %v5, ptr addrspace(1) %out, align 4
  ret void
}
