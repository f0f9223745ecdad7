llvm.func @kernel() attributes {rocdl.kernel} {
  amdgpu.memory_counter_wait load(0) store(1)
  llvm.return
}
