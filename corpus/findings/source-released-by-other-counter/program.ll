declare i32 @callee(i32)
define amdgpu_kernel void @k0(ptr addrspace(1) %in, ptr addrspace(1) %out) #0 {
entry:
  %v100 = call i32 @callee(i32 0)
  %v103 = load i32, ptr addrspace(1) %in, align 4
  %v106 = call i32 @callee(i32 0)
  %v107 = add i32 %v100, %v103
  store i32 %v107, ptr addrspace(1) %out, align 4
  ret void
}
attributes #0 = { "amdgpu-expert-scheduling-mode"="true" }
