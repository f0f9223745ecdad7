define amdgpu_kernel void @k0(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %v1 = load <4 x i32>, ptr addrspace(1) %in, align 4
  %v3 = load i16, ptr addrspace(1) %in, align 4
  %v9 = extractelement <4 x i32> %v1, i32 3
  %v11 = trunc i32 %v9 to i16
  %v13 = insertelement <2 x i16> poison, i16 %v3, i32 0
  %v14 = insertelement <2 x i16> %v13, i16 %v11, i32 1
  %v15 = bitcast <2 x i16> %v14 to i32
  store i32 %v15, ptr addrspace(1) %out, align 4
  ret void
}
