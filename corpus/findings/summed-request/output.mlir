module {
  llvm.func @kernel() attributes {rocdl.kernel} {
    rocdl.s.waitcnt 3953
    llvm.return
  }
}

