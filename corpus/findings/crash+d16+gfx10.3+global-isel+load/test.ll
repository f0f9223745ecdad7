; RUN: clang -x ir --target=amdgcn-amd-amdhsa -mcpu=gfx1030 -nogpulib -w -S -fno-discard-value-names -fno-crash-diagnostics -Xclang -disable-llvm-passes -O3 -mllvm -global-isel -o - - < %s | FileCheck %s

; GEN-CRASH, the compiler crashes: error in backend: AMDGPU RegBankLegalize: none of the rules defined with 'Any' for MI's opcode matched MI: %25:sgpr(i16) = G_TRUNC %24:sgpr(i128) (in function: k0)
; CHECK: {{s_endpgm|s_set_?pc|S_ENDPGM|RETURN|_return}}

define amdgpu_kernel void @k0(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %v1 = load <4 x i32>, ptr addrspace(1) %in, align 4
  %v3 = load i16, ptr addrspace(1) %in, align 4
  %v9 = extractelement <4 x i32> %v1, i32 3
  %v11 = trunc i32 %v9 to i16
  %v13 = insertelement <2 x i16> poison, i16 %v3, i32 0
  %v14 = insertelement <2 x i16> %v13, i16 %v11, i32 1
  %v15 = bitcast <2 x i16> %v14 to i32
  store i32 %v15, ptr addrspace(1) %out, align 4
  ret void
}
