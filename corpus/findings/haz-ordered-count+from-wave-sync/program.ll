declare i32 @llvm.amdgcn.ds.ordered.add(ptr addrspace(2), i32, i32, i32, i1, i32, i1, i1)
define amdgpu_cs void @allocate_index(i32 %step, ptr addrspace(2) inreg %counter) {
entry:
  %index = call i32 @llvm.amdgcn.ds.ordered.add(ptr addrspace(2) %counter, i32 %step, i32 0, i32 0, i1 false, i32 16777217, i1 true, i1 true)
  ret void
}
