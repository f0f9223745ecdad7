declare double @llvm.fma.f64(double, double, double)
define amdgpu_cs void @store_sum(ptr addrspace(1) %output, double %a, double %b, double %c, ptr addrspace(1) %other) {
  %sum = call double @llvm.fma.f64(double %a, double %b, double %c)
  store double %sum, ptr addrspace(1) %output, align 8
  store i32 0, ptr addrspace(1) %other, align 4
  ret void
}
