; RUN: clang -x ir --target=amdgcn-amd-amdhsa -mcpu=gfx1250 -nogpulib -w -S -fno-discard-value-names -fno-crash-diagnostics -Xclang -disable-llvm-passes -O2 -o - - < %s | FileCheck %s

; X-ATOMIC, this must not issue while an earlier access may be replayed
; CHECK: global_atomic_add_u32
; CHECK: {{(s_wait_xcnt 0x0|s_wait_xcnt 0x1)$}}
; CHECK: global_atomic_add_u32

declare i32 @llvm.amdgcn.workitem.id.x()
define amdgpu_kernel void @k0(ptr addrspace(1) %in, ptr %flat) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %v0 = getelementptr inbounds <4 x i32>, ptr addrspace(1) %in, i32 %id
  %v1 = atomicrmw add ptr addrspace(1) %v0, i32 %id syncscope("workgroup") release, align 4
  store i32 %id, ptr %flat, align 4
  %v3 = getelementptr inbounds <4 x i32>, ptr addrspace(1) %in, i32 %id
  %v4 = atomicrmw add ptr addrspace(1) %v3, i32 %id syncscope("workgroup") acquire, align 4
  ret void
}
