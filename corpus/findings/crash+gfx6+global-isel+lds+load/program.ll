@k0.lds0. = internal addrspace(3) global [1024 x i32] undef, align 16
define amdgpu_kernel void @k0(ptr addrspace(1) %out) {
entry:
  %lane = and i32 0, 63
  %v0 = getelementptr inbounds <4 x i32>, ptr addrspace(3) @k0.lds0., i32 %lane
  %v1 = load i64, ptr addrspace(3) %v0, align 4
  %v2 = bitcast i64 %v1 to <2 x i32>
  %v3 = extractelement <2 x i32> %v2, i32 0
  store i32 %v3, ptr addrspace(1) %out, align 4
  ret void
}
