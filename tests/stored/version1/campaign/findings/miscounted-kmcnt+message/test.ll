; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 -O2 < %s | FileCheck %s

; HAZ-RAW, s0 is read before the operation that writes it has retired
; CHECK: s_sendmsg_rtn_b32
; CHECK: s_wait_kmcnt 0x0{{$}}
; CHECK: v_add_nc_u32_e32

declare i32 @llvm.amdgcn.s.sendmsg.rtn.i32(i32)
declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.amdgcn.s.sendmsg(i32, i32)
define amdgpu_kernel void @k0(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %v100 = getelementptr inbounds <4 x i32>, ptr addrspace(1) %in, i32 %id
  %v101 = load i32, ptr addrspace(1) %v100, align 4
  %v102 = call i32 @llvm.amdgcn.s.sendmsg.rtn.i32(i32 128)
  call void @llvm.amdgcn.s.sendmsg(i32 1, i32 0)
  %v103 = add i32 %v101, %v102
  store i32 %v103, ptr addrspace(1) %out, align 4
  ret void
}
