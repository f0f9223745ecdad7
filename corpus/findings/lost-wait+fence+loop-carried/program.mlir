module {
  llvm.func @kernel(%arg0: !llvm.ptr<3>, %arg1: i32) attributes {passthrough = ["amdgpu-no-implicitarg-ptr"], rocdl.kernel} {
    %0 = llvm.mlir.constant(0 : i32) : i32
    llvm.br ^bb1(%0, %arg1 : i32, i32)
  ^bb1(%1: i32, %2: i32):  // 2 preds: ^bb0, ^bb1
    rocdl.s.sleep 1
    amdgpu.lds_barrier
    llvm.store %2, %arg0 : i32, !llvm.ptr<3>
    %3 = llvm.icmp "ult" %1, %arg1 : i32
    llvm.cond_br %3, ^bb1(%1, %arg1 : i32, i32), ^bb2
  ^bb2:  // pred: ^bb1
    rocdl.s.sleep 2
    llvm.return
  }
}

