define amdgpu_kernel void @k0(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %v1 = load i16, ptr addrspace(1) %in, align 4
  %v4 = insertelement <2 x i16> poison, i16 %v1, i32 0
  %v6 = bitcast <2 x i16> %v4 to i32
  store i32 %v6, ptr addrspace(1) %out, align 4
  ret void
}
