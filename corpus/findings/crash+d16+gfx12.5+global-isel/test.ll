; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -mattr=+real-true16 -O2 -global-isel < %s | FileCheck %s

; GEN-CRASH, the compiler crashes: LLVM ERROR: cannot select: %15:sgpr(s16) = G_LOAD %11:sgpr(p1) :: ("amdgpu-noclobber" load (s16) from %ir.1, align 4, addrspace 1) (in function: k0)
; CHECK: {{s_endpgm|s_set_?pc|S_ENDPGM|RETURN|_return}}

define amdgpu_kernel void @k0(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %v1 = load i16, ptr addrspace(1) %in, align 4
  %v4 = insertelement <2 x i16> poison, i16 %v1, i32 0
  %v6 = bitcast <2 x i16> %v4 to i32
  store i32 %v6, ptr addrspace(1) %out, align 4
  ret void
}
