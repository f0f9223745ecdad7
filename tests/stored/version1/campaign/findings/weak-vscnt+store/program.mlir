llvm.func @kernel() attributes {rocdl.kernel} {
  amdgpu.memory_counter_wait store(0)
  llvm.return
}
