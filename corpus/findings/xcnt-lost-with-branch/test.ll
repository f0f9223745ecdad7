; RUN: clang -x ir --target=amdgcn-- -mcpu=gfx1250 -nogpulib -w -S -fno-discard-value-names -fno-crash-diagnostics -Xclang -disable-llvm-passes -O2 -o - - < %s | FileCheck %s

; X-WAR, s2 is overwritten while an operation may still read it
; CHECK: s_load_b32
; CHECK: s_wait_xcnt 0x0{{$}}
; CHECK: s_mul_i32

define amdgpu_ps float @patch(i32 inreg %u0, i32 inreg %u1, ptr addrspace(4) inreg %tab, i32 inreg %n, float %val, i32 %sel) {
entry:
  %k = load volatile float, ptr addrspace(4) %tab, align 4
  %c = icmp eq i32 %sel, 0
  br i1 %c, label %then, label %out
then:
  %m = mul i32 %n, %n
  %f = bitcast i32 %m to float
  br label %out
out:
  %r = phi float [ %val, %entry ], [ %f, %then ]
  %s = fadd float %r, %k
  ret float %s
}
