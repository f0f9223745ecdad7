declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.amdgcn.exp.i32(i32, i32, i32, i32, i32, i32, i1, i1)
define amdgpu_kernel void @k0(ptr addrspace(1) %in, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %v100 = uitofp i32 %id to float
  %v101 = fpext float %v100 to double
  %v103 = bitcast double %v101 to i64
  %v104 = bitcast i64 %v103 to <2 x i32>
  %v105 = extractelement <2 x i32> %v104, i32 0
  store i32 %v105, ptr addrspace(1) %in, align 4
  call void @llvm.amdgcn.exp.i32(i32 0, i32 15, i32 %id, i32 %id, i32 %id, i32 %id, i1 false, i1 false)
  call void @llvm.amdgcn.exp.i32(i32 0, i32 15, i32 %n, i32 %n, i32 %n, i32 %n, i1 false, i1 false)
  fence syncscope("workgroup") release
  ret void
}
