; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx600 -O2 -global-isel < %s | FileCheck %s

; GEN-CRASH, the compiler crashes: LLVM ERROR: cannot select: %15:vreg_64(s64) = G_LOAD %22:vgpr(p3) :: (dereferenceable load (s64) from @llvm.amdgcn.kernel.k0.lds, align 4, addrspace 3) (in function: k0)
; CHECK: {{s_endpgm|s_set_?pc|S_ENDPGM|RETURN|_return}}

@k0.lds0. = internal addrspace(3) global [1024 x i32] undef, align 16
define amdgpu_kernel void @k0(ptr addrspace(1) %out) {
entry:
  %lane = and i32 0, 63
  %v0 = getelementptr inbounds <4 x i32>, ptr addrspace(3) @k0.lds0., i32 %lane
  %v1 = load i64, ptr addrspace(3) %v0, align 4
  %v2 = bitcast i64 %v1 to <2 x i32>
  %v3 = extractelement <2 x i32> %v2, i32 0
  store i32 %v3, ptr addrspace(1) %out, align 4
  ret void
}
