module {
  llvm.func @kernel() attributes {rocdl.kernel} {
    rocdl.s.waitcnt 2039
    llvm.return
  }
}

