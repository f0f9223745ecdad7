define amdgpu_kernel void @load_pointer(ptr addrspace(4) %table) {
  %pointer = load ptr addrspace(1), ptr addrspace(4) %table, align 8
  store i32 0, ptr addrspace(1) %pointer
  ret void
}
