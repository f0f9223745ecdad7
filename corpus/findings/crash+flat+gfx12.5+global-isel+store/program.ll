declare i32 @llvm.amdgcn.workitem.id.x()
define amdgpu_kernel void @k0(ptr addrspace(1) %out, ptr %flat) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %v1 = trunc i32 %id to i16
  store i16 %v1, ptr %flat, align 4
  %v3 = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 0, ptr addrspace(1) %v3, align 4
  ret void
}
