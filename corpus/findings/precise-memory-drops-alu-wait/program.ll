declare i32 @llvm.amdgcn.workitem.id.x()
define amdgpu_kernel void @k0(ptr addrspace(1) %in, ptr addrspace(1) %out) #0 {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %v0 = getelementptr inbounds <4 x i32>, ptr addrspace(1) %in, i32 %id
  %v1 = load i32, ptr addrspace(1) %v0, align 4
  %v2 = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %v1, ptr addrspace(1) %v2, align 4
  ret void
}
attributes #0 = { "amdgpu-expert-scheduling-mode"="true" }
