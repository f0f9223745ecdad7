declare i32 @llvm.amdgcn.workitem.id.x()
define amdgpu_kernel void @k0(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %v2 = load i32, ptr addrspace(1) %in, align 4
  %v3 = getelementptr inbounds <4 x i32>, ptr addrspace(1) %in, i32 %id
  store i32 0, ptr addrspace(1) %v3, align 4
  store i32 %v2, ptr addrspace(1) %out, align 4
  ret void
}
