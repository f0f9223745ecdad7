llvm.func @kernel(%in: !llvm.ptr<1>, %out: !llvm.ptr<1>, %lds: !llvm.ptr<3>, %table: !llvm.ptr<4>, %buffer: !llvm.ptr<8>, %flags: i32, %trips: i32) attributes {rocdl.kernel, passthrough = ["amdgpu-no-implicitarg-ptr"]} {
  %lane = rocdl.workitem.id.x : i32
  %v0 = llvm.mlir.constant(1 : i32) : i32
  %v1 = llvm.and %flags, %v0 : i32
  %v2 = llvm.icmp "eq" %v1, %v0 : i32
  llvm.cond_br %v2, ^then0, ^else0
^then0:
  rocdl.s.sleep 1
  %v4 = llvm.mlir.constant(0 : i32) : i32
  llvm.br ^loop1(%v4, %lane : i32, i32)
^loop1(%v3: i32, %v5: i32):
  rocdl.s.sleep 2
  %v6 = llvm.getelementptr %lds[%lane, 0] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, !llvm.array<16 x i32>
  llvm.store %v5, %v6 : i32, !llvm.ptr<3>
  %v7 = llvm.mlir.constant(1 : i32) : i32
  %v8 = llvm.add %v3, %v7 : i32
  %v9 = llvm.icmp "ult" %v8, %trips : i32
  llvm.cond_br %v9, ^loop1(%v8, %lane : i32, i32), ^join1(%lane : i32)
^join1(%v10: i32):
  rocdl.s.sleep 3
  %v11 = llvm.getelementptr %in[%lane, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i32>
  %v12 = llvm.load %v11 : !llvm.ptr<1> -> i32
  %v13 = llvm.getelementptr %out[%lane, 14] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i32>
  llvm.store %v10, %v13 : i32, !llvm.ptr<1>
  llvm.br ^join0(%v12 : i32)
^else0:
  rocdl.s.sleep 4
  llvm.br ^join0(%lane : i32)
^join0(%v14: i32):
  rocdl.s.sleep 5
  %v15 = llvm.getelementptr %in[%lane, 2] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i32>
  %v16 = llvm.getelementptr %lds[%lane, 0] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, !llvm.array<16 x i32>
  rocdl.global.load.async.to.lds.b32 %v15, %v16, 0, 0 : !llvm.ptr<1>, !llvm.ptr<3>
  %v17 = llvm.getelementptr %out[%lane, 12] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i32>
  llvm.store %v14, %v17 : i32, !llvm.ptr<1>
  llvm.return
}
