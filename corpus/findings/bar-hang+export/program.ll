declare void @llvm.amdgcn.exp.i32(i32, i32, i32, i32, i32, i32, i1, i1)
declare void @llvm.amdgcn.s.barrier()
define amdgpu_kernel void @k0(ptr addrspace(1) %in) {
entry:
  call void @llvm.amdgcn.exp.i32(i32 0, i32 15, i32 0, i32 0, i32 0, i32 0, i1 false, i1 false)
  %v1 = load i32, ptr addrspace(1) %in, align 4
  call void @llvm.amdgcn.exp.i32(i32 0, i32 15, i32 %v1, i32 %v1, i32 %v1, i32 %v1, i1 false, i1 false)
  call void @llvm.amdgcn.s.barrier()
  ret void
}
