module {
  llvm.func @kernel() attributes {rocdl.kernel} {
    rocdl.s.waitcnt 3952
    llvm.return
  }
}

