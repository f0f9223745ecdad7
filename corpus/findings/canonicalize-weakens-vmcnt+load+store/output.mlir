module {
  llvm.func @kernel() attributes {passthrough = ["amdgpu-no-implicitarg-ptr"], rocdl.kernel} {
    rocdl.s.waitcnt 3953
    llvm.return
  }
}

