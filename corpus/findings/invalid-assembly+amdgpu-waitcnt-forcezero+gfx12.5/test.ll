; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -O2 -amdgpu-waitcnt-forcezero < %s | llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1250 | FileCheck %s

; GEN-VALID, the assembler rejects the output:
; CHECK: {{s_endpgm|s_set_?pc|S_ENDPGM|RETURN|_return}}

define amdgpu_kernel void @k0() {
entry:
  ret void
}
