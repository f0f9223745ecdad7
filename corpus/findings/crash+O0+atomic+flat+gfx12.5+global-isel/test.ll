; RUN: clang -x ir --target=amdgcn-amd-amdhsa -mcpu=gfx1250 -nogpulib -w -S -fno-discard-value-names -fno-crash-diagnostics -Xclang -disable-llvm-passes -O0 -mllvm -global-isel -o - - < %s | FileCheck %s

; GEN-CRASH, the compiler crashes: error in backend: cannot select: %8:vgpr_32(s32) = nsw G_SHL %5:vgpr_32, %25:vgpr(i32) (in function: k0)
; CHECK: {{s_endpgm|s_set_?pc|S_ENDPGM|RETURN|_return}}

@k0.lds0. = internal addrspace(3) global [1024 x i32] undef, align 16
declare i32 @llvm.amdgcn.workitem.id.x()
define amdgpu_kernel void @k0() {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %v0 = getelementptr inbounds <4 x i32>, ptr addrspace(3) @k0.lds0., i32 %id
  %v1 = addrspacecast ptr addrspace(3) %v0 to ptr
  store atomic i32 %id, ptr %v1 syncscope("workgroup") release, align 4
  ret void
}
