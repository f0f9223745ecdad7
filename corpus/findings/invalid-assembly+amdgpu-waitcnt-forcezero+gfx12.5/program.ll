define amdgpu_kernel void @k0() {
entry:
  ret void
}
