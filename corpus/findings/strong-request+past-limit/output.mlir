module {
  llvm.func @kernel() attributes {rocdl.kernel} {
    rocdl.s.wait.tensorcnt 96
    llvm.return
  }
}

