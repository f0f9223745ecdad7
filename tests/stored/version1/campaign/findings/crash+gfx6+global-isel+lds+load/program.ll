@k0.lds0. = internal addrspace(3) global [1024 x i32] undef, align 16
define amdgpu_kernel void @k0(ptr addrspace(1) %out) {
entry:
  %lane = and i32 0, 63
  %v100 = getelementptr inbounds <4 x i32>, ptr addrspace(3) @k0.lds0., i32 %lane
  %v101 = load <4 x i32>, ptr addrspace(3) %v100, align 4
  %v102 = extractelement <4 x i32> %v101, i32 0
  %v103 = extractelement <4 x i32> %v101, i32 1
  %v104 = xor i32 %v102, %v103
  store i32 %v104, ptr addrspace(1) %out, align 4
  ret void
}
