; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 -O2 -amdgpu-waitcnt-forcezero < %s | FileCheck %s

; GEN-CRASH, the compiler crashes: Segmentation fault
; CHECK: {{s_endpgm|s_set_?pc|S_ENDPGM|RETURN|_return}}

declare i32 @callee(i32)
define amdgpu_kernel void @k0(i32 %n) #0 {
entry:
  br label %loop0
loop0:
  %v1 = call i32 @callee(i32 0)
  %v3 = icmp ult i32 0, %n
  br i1 %v3, label %loop0, label %loop0.exit
loop0.exit:
  ret void
}
attributes #0 = { "amdgpu-expert-scheduling-mode"="true" }
