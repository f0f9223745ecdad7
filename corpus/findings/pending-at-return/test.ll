; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -O2 < %s | FileCheck %s

; ABI-RET, the function returns with an operation in flight
; CHECK: global_load_async_to_lds_b32
; CHECK: s_wait_asynccnt 0x0{{$}}
; CHECK: s_set_pc_i64

declare void @llvm.amdgcn.global.load.async.to.lds.b32(ptr addrspace(1), ptr addrspace(3), i32, i32)
define void @k0(ptr addrspace(1) %in, ptr addrspace(3) inreg noalias %lds0.) {
entry:
  call void @llvm.amdgcn.global.load.async.to.lds.b32(ptr addrspace(1) %in, ptr addrspace(3) %lds0., i32 0, i32 0)
  ret void
}
