; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -mattr=+real-true16 -O2 -global-isel < %s | FileCheck %s

; GEN-CRASH, the compiler crashes: LLVM ERROR: cannot select: %16:vgpr_32(s16) = G_TRUNC %15:vgpr_32(s32) (in function: k0)
; CHECK: {{s_endpgm|s_set_?pc|S_ENDPGM|RETURN|_return}}

declare i32 @llvm.amdgcn.workitem.id.x()
define amdgpu_kernel void @k0(ptr addrspace(1) %out, ptr %flat) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %v1 = trunc i32 %id to i16
  store i16 %v1, ptr %flat, align 4
  %v3 = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 0, ptr addrspace(1) %v3, align 4
  ret void
}
