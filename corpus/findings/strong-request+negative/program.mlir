llvm.func @kernel() attributes {rocdl.kernel} {
  amdgpu.memory_counter_wait load(-2147483648) store(-2147483648)
  llvm.return
}
