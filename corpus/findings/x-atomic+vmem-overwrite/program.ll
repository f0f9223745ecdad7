define amdgpu_kernel void @k0(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n) {
entry:
  store i32 %n, ptr addrspace(1) %in, align 4
  %v2 = cmpxchg ptr addrspace(1) %in, i32 7, i32 %n syncscope("workgroup") monotonic monotonic, align 4
  %v3 = extractvalue { i32, i1 } %v2, 0
  store i32 %v3, ptr addrspace(1) %out, align 4
  ret void
}
