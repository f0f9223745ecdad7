module {
  llvm.func @kernel() attributes {passthrough = ["amdgpu-no-implicitarg-ptr"], rocdl.kernel} {
    rocdl.s.barrier.signal id = -1
    llvm.return
  }
}

