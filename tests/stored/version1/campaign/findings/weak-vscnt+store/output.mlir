module {
  llvm.func @kernel() attributes {rocdl.kernel} {
    rocdl.s.waitcnt 16240
    llvm.return
  }
}

