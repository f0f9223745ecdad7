; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx600 -O2 -global-isel < %s | FileCheck %s

; GEN-CRASH, the compiler crashes: LLVM ERROR: cannot select: G_STORE %14:vgpr(s64), %15:vgpr(p3) :: (store (s64) into @llvm.amdgcn.kernel.k0.lds, align 4, addrspace 3) (in function: k0)
; CHECK: {{s_endpgm|s_set_?pc|S_ENDPGM|RETURN|_return}}

@k0.lds0. = internal addrspace(3) global [1024 x i32] undef, align 16
define amdgpu_kernel void @k0() {
entry:
  %lane = and i32 0, 63
  %v0 = getelementptr inbounds <4 x i32>, ptr addrspace(3) @k0.lds0., i32 %lane
  store i64 0, ptr addrspace(3) %v0, align 4
  ret void
}
