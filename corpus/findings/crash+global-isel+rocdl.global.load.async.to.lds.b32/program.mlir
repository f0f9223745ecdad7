module {
  llvm.func @kernel(%arg0: !llvm.ptr<1>, %arg1: !llvm.ptr<3>) attributes {passthrough = ["amdgpu-no-implicitarg-ptr"], rocdl.kernel} {
    rocdl.global.load.async.to.lds.b32 %arg0, %arg1, 0, 0 : !llvm.ptr<1>, !llvm.ptr<3>
    llvm.return
  }
}

