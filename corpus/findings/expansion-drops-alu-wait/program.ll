define amdgpu_kernel void @k0(ptr addrspace(1) %out) #0 {
entry:
  store i32 0, ptr addrspace(1) %out, align 4
  ret void
}
attributes #0 = { "amdgpu-expand-waitcnt-profiling"="true" }
