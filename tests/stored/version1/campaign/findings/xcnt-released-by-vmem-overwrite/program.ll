declare i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32>, i32, i32, i32)
declare i32 @llvm.amdgcn.workitem.id.x()
define void @k0(ptr addrspace(1) %in, ptr addrspace(1) %out, <4 x i32> inreg %buffer) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %v100 = getelementptr inbounds <4 x i32>, ptr addrspace(1) %in, i32 %id
  store i32 %id, ptr addrspace(1) %v100, align 4
  %v101 = shl i32 %id, 2
  %v102 = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %buffer, i32 %v101, i32 0, i32 0)
  %v103 = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %v102, ptr addrspace(1) %v103, align 4
  ret void
}
