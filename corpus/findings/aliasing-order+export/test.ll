; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030 -O2 < %s | FileCheck %s

; MM-ALIAS, this access was moved down past a later access to the same bytes
; CHECK-NOT: global_load_dword
; CHECK: global_store_dword

declare void @llvm.amdgcn.exp.f32(i32, i32, float, float, float, float, i1, i1)
define amdgpu_ps float @reload_element(ptr addrspace(1) %element, float %color) {
entry:
  store float 0.000000e+00, ptr addrspace(1) %element, align 4
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %color, float %color, float %color, float %color, i1 false, i1 true)
  call void @llvm.amdgcn.exp.f32(i32 1, i32 15, float %color, float %color, float %color, float %color, i1 true, i1 true)
  %result = load float, ptr addrspace(1) %element, align 4
  ret float %result
}
