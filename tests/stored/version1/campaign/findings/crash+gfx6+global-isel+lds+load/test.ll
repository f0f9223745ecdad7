; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx600 -O2 -global-isel < %s | FileCheck %s

; GEN-CRASH, the compiler crashes: LLVM ERROR: cannot select: %26:vreg_64(<2 x s32>) = G_LOAD %30:vgpr(p3) :: (dereferenceable load (<2 x s32>) from @llvm.amdgcn.kernel.k0.lds, align 4, addrspace 3) (in function: k0)
; CHECK: {{s_endpgm|s_set_?pc|S_ENDPGM|RETURN|_return}}

@k0.lds0. = internal addrspace(3) global [1024 x i32] undef, align 16
define amdgpu_kernel void @k0(ptr addrspace(1) %out) {
entry:
  %lane = and i32 0, 63
  %v100 = getelementptr inbounds <4 x i32>, ptr addrspace(3) @k0.lds0., i32 %lane
  %v101 = load <4 x i32>, ptr addrspace(3) %v100, align 4
  %v102 = extractelement <4 x i32> %v101, i32 0
  %v103 = extractelement <4 x i32> %v101, i32 1
  %v104 = xor i32 %v102, %v103
  store i32 %v104, ptr addrspace(1) %out, align 4
  ret void
}
