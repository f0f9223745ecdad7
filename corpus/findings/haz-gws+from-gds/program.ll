declare void @llvm.amdgcn.sched.barrier(i32)
declare i32 @llvm.amdgcn.ds.append.p2(ptr addrspace(2), i1)
declare i32 @llvm.amdgcn.ds.ordered.add(ptr addrspace(2), i32, i32, i32, i1, i32, i1, i1)
define amdgpu_cs void @append_then_order(ptr %flat, ptr addrspace(2) inreg %counter, i32 %step) {
  %slot = call i32 @llvm.amdgcn.ds.append.p2(ptr addrspace(2) %counter, i1 false)
  call void @llvm.amdgcn.sched.barrier(i32 0)
  store i32 %step, ptr %flat, align 4
  call void @llvm.amdgcn.sched.barrier(i32 0)
  %index = call i32 @llvm.amdgcn.ds.ordered.add(ptr addrspace(2) %counter, i32 %step, i32 0, i32 0, i1 false, i32 16777217, i1 true, i1 true)
  ret void
}
