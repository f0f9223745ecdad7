@tile = internal addrspace(3) global [64 x i32] undef
define amdgpu_kernel void @refill(<4 x i32> %rsrc, ptr addrspace(1) %o) {
  call void @llvm.amdgcn.raw.buffer.load.lds(<4 x i32> %rsrc, ptr addrspace(3) @tile, i32 4, i32 0, i32 0, i32 0, i32 0)
  %v = load i32, ptr addrspace(3) @tile, align 4
  fence syncscope("wavefront") acq_rel
  call void @llvm.amdgcn.raw.buffer.load.lds(<4 x i32> %rsrc, ptr addrspace(3) @tile, i32 4, i32 0, i32 64, i32 0, i32 0)
  store i32 %v, ptr addrspace(1) %o, align 4
  ret void
}
declare void @llvm.amdgcn.raw.buffer.load.lds(<4 x i32>, ptr addrspace(3), i32, i32, i32, i32, i32)
