declare i32 @llvm.amdgcn.workitem.id.x()
define amdgpu_kernel void @k0() {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %stack = alloca [64 x <4 x i32>], align 16, addrspace(5)
  %v1 = zext i32 %id to i64
  store volatile i64 %v1, ptr addrspace(5) %stack, align 4
  ret void
}
