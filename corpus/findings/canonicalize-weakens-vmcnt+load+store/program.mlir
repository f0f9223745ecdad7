module {
  llvm.func @kernel() attributes {passthrough = ["amdgpu-no-implicitarg-ptr"], rocdl.kernel} {
    amdgpu.memory_counter_wait store(0)
    amdgpu.memory_counter_wait load(1)
    llvm.return
  }
}

