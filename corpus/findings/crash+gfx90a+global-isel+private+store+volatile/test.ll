; RUN: clang -x ir --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -w -S -fno-discard-value-names -fno-crash-diagnostics -Xclang -disable-llvm-passes -O2 -mllvm -global-isel -o - - < %s | FileCheck %s

; GEN-CRASH, the compiler crashes: error in backend: cannot select: %11:vgpr_32(s32) = G_AND %20:vgpr, %21:vgpr (in function: k0)
; CHECK: {{s_endpgm|s_set_?pc|S_ENDPGM|RETURN|_return}}

declare i32 @llvm.amdgcn.workitem.id.x()
define amdgpu_kernel void @k0() {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %stack = alloca [64 x <4 x i32>], align 16, addrspace(5)
  %v1 = zext i32 %id to i64
  store volatile i64 %v1, ptr addrspace(5) %stack, align 4
  ret void
}
