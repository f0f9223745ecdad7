; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx600 -O2 -global-isel < %s | FileCheck %s

; GEN-CRASH, the compiler crashes: LLVM ERROR: cannot select: G_STORE %16:vgpr(s32), %14:sgpr(p1) :: (store syncscope("workgroup") release (s32) into %ir.in.load, addrspace 1) (in function: k0)
; CHECK: {{s_endpgm|s_set_?pc|S_ENDPGM|RETURN|_return}}

define amdgpu_kernel void @k0(ptr addrspace(1) %in) {
entry:
  store atomic i32 0, ptr addrspace(1) %in syncscope("workgroup") release, align 4
  ret void
}
