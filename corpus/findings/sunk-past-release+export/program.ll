declare void @llvm.amdgcn.exp.f32(i32, i32, float, float, float, float, i1, i1)
define amdgpu_ps float @publish_value(ptr addrspace(1) %data, ptr addrspace(1) %flag, float %color) {
entry:
  store i32 0, ptr addrspace(1) %data, align 4
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %color, float %color, float %color, float %color, i1 false, i1 true)
  call void @llvm.amdgcn.exp.f32(i32 1, i32 15, float %color, float %color, float %color, float %color, i1 true, i1 true)
  %ticket = atomicrmw add ptr addrspace(1) %flag, i32 1 syncscope("agent") release, align 4
  ret float 0.000000e+00
}
