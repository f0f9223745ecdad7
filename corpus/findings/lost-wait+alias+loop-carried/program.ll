define void @k0(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 inreg %n, ptr addrspace(3) inreg noalias %lds0.) {
entry:
  br label %loop0
loop0:
  %v2 = load i32, ptr addrspace(3) %lds0., align 4, !alias.scope !0, !noalias !3
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %in, ptr addrspace(3) %lds0., i32 4, i32 0, i32 0), !alias.scope !0, !noalias !3
  %v6 = icmp ult i32 0, %n
  br i1 %v6, label %loop0, label %loop0.exit
loop0.exit:
  store i32 %v2, ptr addrspace(1) %out, align 4
  ret void
}
declare void @llvm.amdgcn.global.load.lds(ptr addrspace(1), ptr addrspace(3), i32, i32, i32)
!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
!3 = !{}
