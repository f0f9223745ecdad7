declare i32 @llvm.amdgcn.workitem.id.x()
define amdgpu_kernel void @k0(ptr addrspace(1) %in, ptr %flat) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %v0 = getelementptr inbounds <4 x i32>, ptr addrspace(1) %in, i32 %id
  %v1 = atomicrmw add ptr addrspace(1) %v0, i32 %id syncscope("workgroup") release, align 4
  store i32 %id, ptr %flat, align 4
  %v3 = getelementptr inbounds <4 x i32>, ptr addrspace(1) %in, i32 %id
  %v4 = atomicrmw add ptr addrspace(1) %v3, i32 %id syncscope("workgroup") acquire, align 4
  ret void
}
