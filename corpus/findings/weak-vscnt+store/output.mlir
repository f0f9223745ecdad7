module {
  llvm.func @kernel() attributes {rocdl.kernel} {
    rocdl.s.waitcnt 1015
    llvm.return
  }
}

