; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx600 -O2 < %s | FileCheck %s

; MM-ORDER, this access was moved up past an acquire
; CHECK: s_load_dwordx8
; CHECK: image_load
; CHECK: s_load_dwordx2
; CHECK-NOT: buffer_store_dword
; CHECK: exp

declare void @llvm.amdgcn.exp.i32(i32, i32, i32, i32, i32, i32, i1, i1)
declare float @llvm.amdgcn.image.load.1d.f32.i32.v8i32(i32, i32, <8 x i32>, i32, i32)
define amdgpu_kernel void @k0(ptr addrspace(1) %out, <8 x i32> %image) {
entry:
  %v0 = call float @llvm.amdgcn.image.load.1d.f32.i32.v8i32(i32 1, i32 0, <8 x i32> %image, i32 0, i32 0)
  %v1 = bitcast float %v0 to i32
  call void @llvm.amdgcn.exp.i32(i32 0, i32 15, i32 %v1, i32 %v1, i32 %v1, i32 %v1, i1 false, i1 false)
  fence syncscope("workgroup") acquire
  call void @llvm.amdgcn.exp.i32(i32 0, i32 15, i32 0, i32 0, i32 0, i32 0, i1 false, i1 false)
  store i32 0, ptr addrspace(1) %out, align 4
  ret void
}
