llvm.func @kernel(%in: !llvm.ptr<1>, %out: !llvm.ptr<1>, %lds: !llvm.ptr<3>, %table: !llvm.ptr<4>, %buffer: !llvm.ptr<8>, %flags: i32, %trips: i32) attributes {rocdl.kernel, passthrough = ["amdgpu-no-implicitarg-ptr"]} {
  %lane = rocdl.workitem.id.x : i32
  %v0 = llvm.getelementptr %in[%lane, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i32>
  %v1 = llvm.getelementptr %lds[%lane, 0] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, !llvm.array<16 x i32>
  rocdl.global.load.async.to.lds.b32 %v0, %v1, 0, 0 : !llvm.ptr<1>, !llvm.ptr<3>
  %v2 = llvm.mlir.constant(1 : i32) : i32
  %v3 = llvm.and %flags, %v2 : i32
  %v4 = llvm.icmp "eq" %v3, %v2 : i32
  llvm.cond_br %v4, ^then0, ^else0
^then0:
  rocdl.s.sleep 1
  llvm.br ^join0(%lane : i32)
^else0:
  rocdl.s.sleep 2
  llvm.br ^join0(%lane : i32)
^join0(%v5: i32):
  rocdl.s.sleep 3
  %v6 = llvm.getelementptr %out[%lane, 12] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i32>
  llvm.store %v5, %v6 : i32, !llvm.ptr<1>
  llvm.return
}
