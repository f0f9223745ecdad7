declare void @llvm.amdgcn.global.load.async.to.lds.b32(ptr addrspace(1), ptr addrspace(3), i32, i32)
define void @k0(ptr addrspace(1) %in, ptr addrspace(3) inreg noalias %lds0.) {
entry:
  call void @llvm.amdgcn.global.load.async.to.lds.b32(ptr addrspace(1) %in, ptr addrspace(3) %lds0., i32 0, i32 0)
  ret void
}
