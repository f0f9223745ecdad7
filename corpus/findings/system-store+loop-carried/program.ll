define amdgpu_kernel void @k0(ptr addrspace(1) %in, i32 %n) {
entry:
  br label %loop0
loop0:
  store volatile i32 0, ptr addrspace(1) %in, align 4
  store i32 0, ptr addrspace(1) %in, align 4
  %v4 = icmp ult i32 0, %n
  br i1 %v4, label %loop0, label %loop0.exit
loop0.exit:
  ret void
}
