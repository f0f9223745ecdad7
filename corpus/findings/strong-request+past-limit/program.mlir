llvm.func @kernel() attributes {rocdl.kernel} {
  amdgpu.memory_counter_wait tensor(96)
  llvm.return
}
