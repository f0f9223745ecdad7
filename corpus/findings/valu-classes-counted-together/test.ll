; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1250 -O2 -amdgpu-expert-scheduling-mode < %s | FileCheck %s

; XP-VAVDST, v6 is read before the operation that writes it has retired
; CHECK: v_fmac_f64_e32
; CHECK: {{s_wait.*va_vdst\(0\)}}
; CHECK: global_store_b64

declare double @llvm.fma.f64(double, double, double)
define amdgpu_cs void @store_sum(ptr addrspace(1) %output, double %a, double %b, double %c, ptr addrspace(1) %other) {
  %sum = call double @llvm.fma.f64(double %a, double %b, double %c)
  store double %sum, ptr addrspace(1) %output, align 8
  store i32 0, ptr addrspace(1) %other, align 4
  ret void
}
