@k0.lds0. = internal addrspace(3) global [1024 x i32] undef, align 16
declare void @llvm.amdgcn.global.load.lds(ptr addrspace(1), ptr addrspace(3), i32, i32, i32)
define amdgpu_kernel void @k0(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %in, ptr addrspace(3) @k0.lds0., i32 4, i32 0, i32 0)
  %v2 = load i32, ptr addrspace(3) @k0.lds0., align 4, !alias.scope !0, !noalias !3
  store i32 %v2, ptr addrspace(1) %out, align 4
  ret void
}
!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
!3 = !{}
