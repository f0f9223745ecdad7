; RUN: clang -x ir --target=amdgcn-amd-amdhsa -mcpu=gfx1250 -nogpulib -w -S -fno-discard-value-names -fno-crash-diagnostics -Xclang -disable-llvm-passes -O2 -o - - < %s | FileCheck %s

; MARK-SEQ, this may run while a transfer behind a mark that was waited for is in flight
; CHECK: global_load_async_to_lds_b32
; CHECK: s_wait_asynccnt 0x0{{$}}
; CHECK: global_store_b32

@k0.lds0. = internal addrspace(3) global [1024 x i32] undef, align 16
declare void @llvm.amdgcn.asyncmark()
declare void @llvm.amdgcn.global.load.async.to.lds.b32(ptr addrspace(1), ptr addrspace(3), i32, i32)
declare void @llvm.amdgcn.global.store.async.from.lds.b32(ptr addrspace(1), ptr addrspace(3), i32, i32)
declare void @llvm.amdgcn.wait.asyncmark(i16)
define amdgpu_kernel void @k0(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  call void @llvm.amdgcn.global.load.async.to.lds.b32(ptr addrspace(1) %in, ptr addrspace(3) @k0.lds0., i32 0, i32 0)
  call void @llvm.amdgcn.asyncmark()
  call void @llvm.amdgcn.global.store.async.from.lds.b32(ptr addrspace(1) %in, ptr addrspace(3) @k0.lds0., i32 0, i32 0)
  call void @llvm.amdgcn.wait.asyncmark(i16 0)
  store i32 0, ptr addrspace(1) %out, align 4
  ret void
}
