define amdgpu_kernel void @k0(ptr addrspace(1) %in) {
entry:
  store atomic i32 0, ptr addrspace(1) %in syncscope("workgroup") release, align 4
  ret void
}
