declare i32 @callee(i32)
declare void @llvm.amdgcn.s.barrier()
define amdgpu_kernel void @k0(ptr addrspace(1) %in, i32 %n) {
entry:
  %v0 = call i32 @callee(i32 0)
  br label %loop1
loop1:
  call void @llvm.amdgcn.s.barrier()
  store atomic i32 0, ptr addrspace(1) %in syncscope("workgroup") release, align 4
  %v4 = icmp ult i32 0, %n
  br i1 %v4, label %loop1, label %loop1.exit
loop1.exit:
  ret void
}
