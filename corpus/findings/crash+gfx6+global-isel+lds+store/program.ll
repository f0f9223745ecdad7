@k0.lds0. = internal addrspace(3) global [1024 x i32] undef, align 16
define amdgpu_kernel void @k0() {
entry:
  %lane = and i32 0, 63
  %v0 = getelementptr inbounds <4 x i32>, ptr addrspace(3) @k0.lds0., i32 %lane
  store i64 0, ptr addrspace(3) %v0, align 4
  ret void
}
